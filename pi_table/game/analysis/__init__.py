"""What the solved game gives the table: hints, win chances, reviews and a computer to play against."""
