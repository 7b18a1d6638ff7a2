"""What is shown of a job's result, put together once for the page, the command and the report."""
