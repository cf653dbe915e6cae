"""What happens to a unit at each stage. Each stage can be run again after a crash."""
