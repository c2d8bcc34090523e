"""What the Learn page teaches from: the exercises, and the algorithms' own source."""
