"""One function for each job, from a task and a specification that holds every default."""
