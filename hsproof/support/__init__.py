"""What every feature shares outside the kernel: files, numbers, progress and results."""
