"""What a user reads and sees. Each result has a folder with its sentences, tables and figures."""
