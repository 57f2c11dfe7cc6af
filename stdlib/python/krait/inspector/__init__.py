"""The views of `krait-inspect`. This package is not for other programs to import."""
