"""Text: decoding, folding, segmentation, keyword matching and term weights."""
