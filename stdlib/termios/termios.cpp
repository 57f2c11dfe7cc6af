// The module `termios`: the settings of terminals.
#include <krait/exception_class.h>
#include <krait/system.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

namespace krait {
namespace {

Value terminal_error;

template <class Call>
Status control(Thread& thread, Call function) {
  if (without_gil(thread, function) != -1) {
    return Ok;
  }
  const int number = errno;
  const Ref reason = KR_TRY(make_str(thread, std::strerror(number)));
  raise_exception(thread,
                  KR_TRY(call(thread, terminal_error, {Value::from_small_int(number), reason})));
  return Error{};
}

Ref get_settings(Thread& thread, Descriptor file) {
  termios mode{};
  KR_TRY(control(thread, [&] { return tcgetattr(file, &mode); }));
  RefVector characters;
  for (size_t i = 0; i < NCCS; ++i) {
    const bool is_count = (mode.c_lflag & ICANON) == 0 && (i == VMIN || i == VTIME);
    const char character = static_cast<char>(mode.c_cc[i]);
    characters.push_back(
        KR_TRY(is_count ? make_int(thread, mode.c_cc[i]) : make_bytes(thread, {&character, 1})));
  }
  constexpr auto number = Value::from_small_int;
  return make_list(thread, {number(mode.c_iflag), number(mode.c_oflag), number(mode.c_cflag),
                            number(mode.c_lflag), number(cfgetispeed(&mode)),
                            number(cfgetospeed(&mode)), KR_TRY(make_list(thread, characters))});
}

Status read_characters(Thread& thread, Value list, termios& mode) {
  if (!list.is_list() || list_items(list).size() != NCCS) {
    return raise(thread, TypeError, "tcsetattr: attributes[6] must be {} element list", NCCS);
  }
  const Ref characters = KR_TRY(make_tuple(thread, list_items(list)));
  for (size_t i = 0; i < NCCS; ++i) {
    const Value item = tuple_items(characters)[i];
    if (!item.is_int() && !(item.is_bytes() && bytes_data(item).size() == 1)) {
      return raise(thread, TypeError,
                   "tcsetattr: elements of attributes must be characters or integers");
    }
    mode.c_cc[i] = item.is_int() ? KR_TRY(to_int64(thread, item)) : bytes_data(item)[0];
  }
  return Ok;
}

Status set_settings(Thread& thread, Descriptor file, int when, Value list) {
  if (!list.is_list() || list_items(list).size() != 7) {
    return raise(thread, TypeError, "tcsetattr, arg 3: must be 7 element list");
  }
  const Ref settings = KR_TRY(make_tuple(thread, list_items(list)));
  termios mode{};
  KR_TRY(control(thread, [&] { return tcgetattr(file, &mode); }));
  speed_t input_speed = 0;
  speed_t output_speed = 0;
  const Value* given = tuple_items(settings).begin();
  for (tcflag_t* field :
       {&mode.c_iflag, &mode.c_oflag, &mode.c_cflag, &mode.c_lflag, &input_speed, &output_speed}) {
    *field = KR_TRY(to_int64(thread, *given++));
  }
  KR_TRY(read_characters(thread, *given, mode));
  KR_TRY(control(thread, [&] { return cfsetispeed(&mode, input_speed); }));
  KR_TRY(control(thread, [&] { return cfsetospeed(&mode, output_speed); }));
  return control(thread, [&] { return tcsetattr(file, when, &mode); });
}

Ref get_window_size(Thread& thread, Descriptor file) {
  winsize size{};
  KR_TRY(control(thread, [&] { return ioctl(file, TIOCGWINSZ, &size); }));
  return make_tuple(thread,
                    {Value::from_small_int(size.ws_row), Value::from_small_int(size.ws_col)});
}

Status set_window_size(Thread& thread, Descriptor file, Value given) {
  const Ref pair = KR_TRY(to_tuple(thread, given));
  if (tuple_items(pair).size() != 2) {
    return raise(thread, TypeError, "tcsetwinsize, arg 2: must be a two-item sequence");
  }
  const int64_t rows = KR_TRY(to_int64(thread, tuple_items(pair)[0]));
  const int64_t columns = KR_TRY(to_int64(thread, tuple_items(pair)[1]));
  if (!std::in_range<uint16_t>(rows) || !std::in_range<uint16_t>(columns)) {
    return raise(thread, OverflowError, "winsize value(s) out of range.");
  }
  winsize size{};
  KR_TRY(control(thread, [&] { return ioctl(file, TIOCGWINSZ, &size); }));
  size.ws_row = rows;
  size.ws_col = columns;
  return control(thread, [&] { return ioctl(file, TIOCSWINSZ, &size); });
}

template <int (*Function)(int, int)>
Status with_number(Thread& thread, Descriptor file, int number) {
  return control(thread, [&] { return Function(file, number); });
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(termios, module) {
  using namespace krait;
  module.attribute("__doc__", "The settings of terminals.");
  define_exception_class(module, terminal_error, "termios.error", "A terminal call failed.",
                         {builtin_exception(Exception)});
  module.function("tcgetattr(fd, /)", "Return [iflag, oflag, cflag, lflag, ispeed, ospeed, cc].",
                  named<get_settings>);
  module.function("tcsetattr(fd, when, attributes, /)", "Apply a list like tcgetattr's.",
                  named<set_settings>);
  module.function("tcgetwinsize(fd, /)", "Return the rows and the columns.",
                  named<get_window_size>);
  module.function("tcsetwinsize(fd, winsize, /)", "Set the rows and the columns.",
                  named<set_window_size>);
  module.function("tcsendbreak(fd, duration, /)", "Send a break.", named<with_number<tcsendbreak>>);
  module.function("tcflush(fd, queue, /)", "Discard queued data.", named<with_number<tcflush>>);
  module.function("tcflow(fd, action, /)", "Suspend or resume input or output.",
                  named<with_number<tcflow>>);
  module.function("tcdrain(fd, /)", "Wait until all output is sent.",
                  [](Thread& thread, Descriptor file) {
                    return control(thread, [&] { return tcdrain(file); });
                  });
  define_constants(module, {KR_NAMED(B0),
                            KR_NAMED(B1000000),
                            KR_NAMED(B110),
                            KR_NAMED(B115200),
                            KR_NAMED(B1152000),
                            KR_NAMED(B1200),
                            KR_NAMED(B134),
                            KR_NAMED(B150),
                            KR_NAMED(B1500000),
                            KR_NAMED(B1800),
                            KR_NAMED(B19200),
                            KR_NAMED(B200),
                            KR_NAMED(B2000000),
                            KR_NAMED(B230400),
                            KR_NAMED(B2400),
                            KR_NAMED(B2500000),
                            KR_NAMED(B300),
                            KR_NAMED(B3000000),
                            KR_NAMED(B3500000),
                            KR_NAMED(B38400),
                            KR_NAMED(B4000000),
                            KR_NAMED(B460800),
                            KR_NAMED(B4800),
                            KR_NAMED(B50),
                            KR_NAMED(B500000),
                            KR_NAMED(B57600),
                            KR_NAMED(B576000),
                            KR_NAMED(B600),
                            KR_NAMED(B75),
                            KR_NAMED(B921600),
                            KR_NAMED(B9600),
                            KR_NAMED(BRKINT),
                            KR_NAMED(BS0),
                            KR_NAMED(BS1),
                            KR_NAMED(BSDLY),
                            KR_NAMED(CBAUD),
                            KR_NAMED(CBAUDEX),
                            KR_NAMED(CDSUSP),
                            KR_NAMED(CEOF),
                            KR_NAMED(CEOL),
                            KR_NAMED(CEOT),
                            KR_NAMED(CERASE),
                            KR_NAMED(CFLUSH),
                            KR_NAMED(CIBAUD),
                            KR_NAMED(CINTR),
                            KR_NAMED(CKILL),
                            KR_NAMED(CLNEXT),
                            KR_NAMED(CLOCAL),
                            KR_NAMED(CQUIT),
                            KR_NAMED(CR0),
                            KR_NAMED(CR1),
                            KR_NAMED(CR2),
                            KR_NAMED(CR3),
                            KR_NAMED(CRDLY),
                            KR_NAMED(CREAD),
                            KR_NAMED(CRPRNT),
                            KR_NAMED(CRTSCTS),
                            KR_NAMED(CS5),
                            KR_NAMED(CS6),
                            KR_NAMED(CS7),
                            KR_NAMED(CS8),
                            KR_NAMED(CSIZE),
                            KR_NAMED(CSTART),
                            KR_NAMED(CSTOP),
                            KR_NAMED(CSTOPB),
                            KR_NAMED(CSUSP),
                            KR_NAMED(CWERASE),
                            KR_NAMED(ECHO),
                            KR_NAMED(ECHOCTL),
                            KR_NAMED(ECHOE),
                            KR_NAMED(ECHOK),
                            KR_NAMED(ECHOKE),
                            KR_NAMED(ECHONL),
                            KR_NAMED(ECHOPRT),
                            KR_NAMED(EXTA),
                            KR_NAMED(EXTB),
                            KR_NAMED(EXTPROC),
                            KR_NAMED(FF0),
                            KR_NAMED(FF1),
                            KR_NAMED(FFDLY),
                            KR_NAMED(FIOASYNC),
                            KR_NAMED(FIOCLEX),
                            KR_NAMED(FIONBIO),
                            KR_NAMED(FIONCLEX),
                            KR_NAMED(FIONREAD),
                            KR_NAMED(FLUSHO),
                            KR_NAMED(HUPCL),
                            KR_NAMED(ICANON),
                            KR_NAMED(ICRNL),
                            KR_NAMED(IEXTEN),
                            KR_NAMED(IGNBRK),
                            KR_NAMED(IGNCR),
                            KR_NAMED(IGNPAR),
                            KR_NAMED(IMAXBEL),
                            KR_NAMED(INLCR),
                            KR_NAMED(INPCK),
                            KR_NAMED(IOCSIZE_MASK),
                            KR_NAMED(IOCSIZE_SHIFT),
                            KR_NAMED(ISIG),
                            KR_NAMED(ISTRIP),
                            KR_NAMED(IUCLC),
                            KR_NAMED(IUTF8),
                            KR_NAMED(IXANY),
                            KR_NAMED(IXOFF),
                            KR_NAMED(IXON),
                            KR_NAMED(NCC),
                            KR_NAMED(NCCS),
                            KR_NAMED(NL0),
                            KR_NAMED(NL1),
                            KR_NAMED(NLDLY),
                            KR_NAMED(NOFLSH),
                            KR_NAMED(N_MOUSE),
                            KR_NAMED(N_PPP),
                            KR_NAMED(N_SLIP),
                            KR_NAMED(N_STRIP),
                            KR_NAMED(N_TTY),
                            KR_NAMED(OCRNL),
                            KR_NAMED(OFDEL),
                            KR_NAMED(OFILL),
                            KR_NAMED(OLCUC),
                            KR_NAMED(ONLCR),
                            KR_NAMED(ONLRET),
                            KR_NAMED(ONOCR),
                            KR_NAMED(OPOST),
                            KR_NAMED(PARENB),
                            KR_NAMED(PARMRK),
                            KR_NAMED(PARODD),
                            KR_NAMED(PENDIN),
                            KR_NAMED(TAB0),
                            KR_NAMED(TAB1),
                            KR_NAMED(TAB2),
                            KR_NAMED(TAB3),
                            KR_NAMED(TABDLY),
                            KR_NAMED(TCFLSH),
                            KR_NAMED(TCGETA),
                            KR_NAMED(TCGETS),
                            KR_NAMED(TCIFLUSH),
                            KR_NAMED(TCIOFF),
                            KR_NAMED(TCIOFLUSH),
                            KR_NAMED(TCION),
                            KR_NAMED(TCOFLUSH),
                            KR_NAMED(TCOOFF),
                            KR_NAMED(TCOON),
                            KR_NAMED(TCSADRAIN),
                            KR_NAMED(TCSAFLUSH),
                            KR_NAMED(TCSANOW),
                            KR_NAMED(TCSBRK),
                            KR_NAMED(TCSBRKP),
                            KR_NAMED(TCSETA),
                            KR_NAMED(TCSETAF),
                            KR_NAMED(TCSETAW),
                            KR_NAMED(TCSETS),
                            KR_NAMED(TCSETSF),
                            KR_NAMED(TCSETSW),
                            KR_NAMED(TCXONC),
                            KR_NAMED(TIOCCONS),
                            KR_NAMED(TIOCEXCL),
                            KR_NAMED(TIOCGETD),
                            KR_NAMED(TIOCGICOUNT),
                            KR_NAMED(TIOCGLCKTRMIOS),
                            KR_NAMED(TIOCGPGRP),
                            KR_NAMED(TIOCGSERIAL),
                            KR_NAMED(TIOCGSOFTCAR),
                            KR_NAMED(TIOCGWINSZ),
                            KR_NAMED(TIOCINQ),
                            KR_NAMED(TIOCLINUX),
                            KR_NAMED(TIOCMBIC),
                            KR_NAMED(TIOCMBIS),
                            KR_NAMED(TIOCMGET),
                            KR_NAMED(TIOCMIWAIT),
                            KR_NAMED(TIOCMSET),
                            KR_NAMED(TIOCM_CAR),
                            KR_NAMED(TIOCM_CD),
                            KR_NAMED(TIOCM_CTS),
                            KR_NAMED(TIOCM_DSR),
                            KR_NAMED(TIOCM_DTR),
                            KR_NAMED(TIOCM_LE),
                            KR_NAMED(TIOCM_RI),
                            KR_NAMED(TIOCM_RNG),
                            KR_NAMED(TIOCM_RTS),
                            KR_NAMED(TIOCM_SR),
                            KR_NAMED(TIOCM_ST),
                            KR_NAMED(TIOCNOTTY),
                            KR_NAMED(TIOCNXCL),
                            KR_NAMED(TIOCOUTQ),
                            KR_NAMED(TIOCPKT),
                            KR_NAMED(TIOCPKT_DATA),
                            KR_NAMED(TIOCPKT_DOSTOP),
                            KR_NAMED(TIOCPKT_FLUSHREAD),
                            KR_NAMED(TIOCPKT_FLUSHWRITE),
                            KR_NAMED(TIOCPKT_NOSTOP),
                            KR_NAMED(TIOCPKT_START),
                            KR_NAMED(TIOCPKT_STOP),
                            KR_NAMED(TIOCSCTTY),
                            KR_NAMED(TIOCSERCONFIG),
                            KR_NAMED(TIOCSERGETLSR),
                            KR_NAMED(TIOCSERGETMULTI),
                            KR_NAMED(TIOCSERGSTRUCT),
                            KR_NAMED(TIOCSERGWILD),
                            KR_NAMED(TIOCSERSETMULTI),
                            KR_NAMED(TIOCSERSWILD),
                            KR_NAMED(TIOCSER_TEMT),
                            KR_NAMED(TIOCSETD),
                            KR_NAMED(TIOCSLCKTRMIOS),
                            KR_NAMED(TIOCSPGRP),
                            KR_NAMED(TIOCSSERIAL),
                            KR_NAMED(TIOCSSOFTCAR),
                            KR_NAMED(TIOCSTI),
                            KR_NAMED(TIOCSWINSZ),
                            KR_NAMED(TOSTOP),
                            KR_NAMED(VDISCARD),
                            KR_NAMED(VEOF),
                            KR_NAMED(VEOL),
                            KR_NAMED(VEOL2),
                            KR_NAMED(VERASE),
                            KR_NAMED(VINTR),
                            KR_NAMED(VKILL),
                            KR_NAMED(VLNEXT),
                            KR_NAMED(VMIN),
                            KR_NAMED(VQUIT),
                            KR_NAMED(VREPRINT),
                            KR_NAMED(VSTART),
                            KR_NAMED(VSTOP),
                            KR_NAMED(VSUSP),
                            KR_NAMED(VSWTC),
                            {"VSWTCH", VSWTC},
                            KR_NAMED(VT0),
                            KR_NAMED(VT1),
                            KR_NAMED(VTDLY),
                            KR_NAMED(VTIME),
                            KR_NAMED(VWERASE),
                            KR_NAMED(XCASE),
                            KR_NAMED(XTABS),
                            KR_NAMED(_POSIX_VDISABLE)});
}
