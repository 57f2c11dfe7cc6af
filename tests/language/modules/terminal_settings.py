import posix
import termios

controller, terminal = posix.openpty()
settings = termios.tcgetattr(terminal)
settings[3] &= ~termios.ICANON
settings[6][termios.VMIN] = 3
termios.tcsetattr(terminal, termios.TCSANOW, settings)
characters = termios.tcgetattr(terminal)[6]
print(characters[termios.VMIN], characters[termios.VINTR])
termios.tcsetwinsize(terminal, (24, 100))
print(termios.tcgetwinsize(controller))
try:
    termios.tcgetattr(posix.pipe()[0])
except termios.error as error:
    print(error)
