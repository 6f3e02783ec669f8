function linlab_send(record)
  fflush(stdout);
  fputs(stderr, ["\n" record "\n"]);
  fflush(stderr);
end
