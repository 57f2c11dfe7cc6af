"""Draws the Mandelbrot set. Run it with --stats to see its arithmetic specialized."""

SHADES = " .:-=+*#%@"
MOST_STEPS = 400


def escape_time(real: float, imaginary: float) -> int:
    x = y = 0.0
    for step in range(MOST_STEPS):
        x, y = x * x - y * y + real, 2.0 * x * y + imaginary
        if x * x + y * y > 4.0:
            return step
    return MOST_STEPS


def shade(steps: int) -> str:
    return SHADES[min(steps // 3, len(SHADES) - 1)]


for row in range(-14, 15):
    print("".join(shade(escape_time(column / 30, row / 12)) for column in range(-62, 18)).rstrip())
