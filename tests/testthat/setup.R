withr::local_envvar(TZ = "UTC", .local_envir = teardown_env())
withr::local_options(
  interpolearn.threads = 2,
  cli.progress_show_after = 1000,
  .local_envir = teardown_env()
)
