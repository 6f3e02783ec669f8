"""The work behind each rule: functions of one `Job`, run in a worker."""
