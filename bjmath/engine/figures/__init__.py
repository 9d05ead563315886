"""What users ask for, worked out from the values and choices of play/."""
