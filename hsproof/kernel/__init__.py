"""The trusted part: what a function means, the certificate format, and the rules of proof."""
