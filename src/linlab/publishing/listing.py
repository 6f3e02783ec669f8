"""What goes on the site. Nothing else is ever read."""

from linlab.support.settings import Settings

Text = str | dict[str, str]


class PublicReport(Settings):
    name: str
    title: Text
    languages: tuple[str, ...]
    formats: tuple[str, ...]
    datasets: tuple[str, ...]
    runs: tuple[tuple[str, str], ...]
    preview: str | None


class Listing(Settings):
    course: Text
    datasets: tuple[str, ...]
    reports: tuple[PublicReport, ...]

    @property
    def runs(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys(run for report in self.reports for run in report.runs))
