"""Writes a mono WAV file at 16 kHz, the only rate that pywhispercpp reads without ffmpeg."""

import sys
import wave

import numpy

with wave.open(sys.argv[1]) as source:
    rate = source.getframerate()
    samples = numpy.frombuffer(source.readframes(source.getnframes()), numpy.int16)
count = len(samples) * 16000 // rate
resampled = numpy.fft.irfft(numpy.fft.rfft(samples), count) * count / len(samples)
with wave.open(sys.argv[2], "wb") as result:
    result.setparams((1, 2, 16000, 0, "NONE", ""))
    result.writeframes(resampled.clip(-32768, 32767).astype(numpy.int16).tobytes())
