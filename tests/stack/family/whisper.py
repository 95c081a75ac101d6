"""What is said to whisper.cpp, and how it is asked."""

SENTENCE = "Thank you very much for your help."
# Of the 1,500 steps in a window of 30 s. The virtual GPU takes minutes for the whole.
SHORT_WINDOW = 256
