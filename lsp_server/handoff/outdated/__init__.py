"""What a file says of the present, and what the repository has done since."""
