#include "command_line.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <sstream>

#include "usage_error.h"

namespace krait::launcher {
namespace {

namespace po = boost::program_options;

using Words = std::vector<std::string>;

constexpr unsigned kHelpWidth = 80;

po::options_description describe_options() {
  const auto value = [](const char* name) { return po::value<std::string>()->value_name(name); };
  po::options_description options("Options", kHelpWidth);
  auto add = options.add_options();
  add("help,h", "print this help and exit");
  add("version,V", "print the version and exit");
  add(",b", "warn of bytes compared with str; with -bb, raise");
  add(",B", "write no .pyc files");
  add(",d", "set sys.flags.debug");
  add(",E", "ignore the PYTHON* environment variables");
  add(",i", "give a prompt after the program");
  add(",I", "isolate the program from the user's set-up: -E, -P and -s");
  add(",O", "drop assertions; with -OO, docstrings too");
  add(",P", "do not put the script's folder on sys.path");
  add(",q", "set sys.flags.quiet");
  add(",R", "make hashes random, whatever PYTHONHASHSEED says");
  add(",S", "do not import site");
  add(",s", "do not use the user's site-packages");
  add(",u", "do not buffer stdout and stderr");
  add(",v", "report each import on stderr");
  add(",W", value("FILTER"), "add a warning filter");
  add(",x", "skip the script's first line");
  add(",X", value("OPTION"), "set an option such as dev or utf8, and an entry of sys._xoptions");
  add("eval", value("NAME|PATH"), "the eval backend: jit (default), quicken, switch or a file");
  add("provider", value("SERVICE=PLUGIN"), "get a service, such as parser, from another plugin");
  add("plugin-path", value("DIR"), "look here first for plugins and native modules; may repeat");
  add("log-level", value("LEVEL"), "trace, debug, info, warning (default), error or off");
  add("stats", "at exit, report the backend's statistics on stderr");
  add("list-plugins", "list the plugins that can be found and exit");
  return options;
}

// Made at the first need, since most command lines have nothing before the program.
const po::options_description& options() {
  static const po::options_description described = describe_options();
  return described;
}

bool takes_value(const std::string& name) {
  const po::option_description* option = options().find_nothrow(name, /*approx=*/false);
  return option && option->semantic()->min_tokens() > 0;
}

// Removes the words from `start` on, and returns them.
Words cut(Words& words, Words::iterator start) {
  Words tail(start, words.end());
  words.erase(start, words.end());
  return tail;
}

Program script_or_stdin(const Words& tail) {
  if (tail.empty()) {
    return {};
  }
  if (tail.front() == "-") {
    return {KR_PROGRAM_STDIN, "", tail};
  }
  return {KR_PROGRAM_SCRIPT, tail.front(), tail};
}

// `tail` starts with the word that has the `c` or `m` at `position`.
Program command_or_module(Words tail, size_t position) {
  const std::string flag = {'-', tail.front()[position]};
  std::string text = tail.front().substr(position + 1);
  if (text.empty()) {
    tail.erase(tail.begin());
    if (tail.empty()) {
      throw UsageError("argument expected for the " + flag + " option");
    }
    text = tail.front();
  }
  tail.front() = flag;
  return {flag == "-c" ? KR_PROGRAM_COMMAND : KR_PROGRAM_MODULE, text, tail};
}

// All that follows the script, `-c` or `-m` is the program's own, however much it looks like an
// option. Boost has no such rule, so this takes the program off `words` and leaves it the rest.
Program cut_program(Words& words) {
  bool is_value = false;
  for (auto next = words.begin(); next != words.end(); ++next) {
    const std::string word = *next;
    if (is_value) {
      is_value = false;
    } else if (word == "--") {
      return script_or_stdin(cut(words, words.erase(next)));
    } else if (word == "-" || !word.starts_with('-')) {
      return script_or_stdin(cut(words, next));
    } else if (word.starts_with("--")) {
      is_value = takes_value(word.substr(2));
    } else {
      // Short options may share a word, up to the first that takes a value.
      for (size_t position = 1; position < word.size(); ++position) {
        if (word[position] == 'c' || word[position] == 'm') {
          Program program = command_or_module(cut(words, next), position);
          if (position > 1) {
            words.push_back(word.substr(0, position));
          }
          return program;
        }
        if (takes_value({'-', word[position]})) {
          is_value = position + 1 == word.size();
          break;
        }
      }
    }
  }
  return {};
}

void record(const po::option& option, CommandLine& line) {
  const std::string& name = option.string_key;
  if (name == "help") {
    line.help = true;
  } else if (name == "version") {
    line.version = true;
  } else if (name == "-X") {
    line.x_options.push_back(option.value.front());
  } else if (name == "-W") {
    line.warn_options.push_back(option.value.front());
  } else if (name.size() == 2 && name.front() == '-') {
    line.flags += name.back();
  } else if (name == "eval") {
    line.backend = option.value.front();
  } else if (name == "plugin-path") {
    line.plugin_folders.push_back(option.value.front());
  } else if (name == "provider") {
    line.providers.push_back(option.value.front());
  } else if (name == "log-level") {
    line.log_level = option.value.front();
  } else if (name == "stats") {
    line.stats = true;
  } else if (name == "list-plugins") {
    line.list_plugins = true;
  } else {
    throw UsageError("unrecognised option '" + option.original_tokens.front() + "'");
  }
}

}  // namespace

CommandLine parse_command_line(Words words) {
  CommandLine line;
  line.program = cut_program(words);
  if (words.empty()) {
    return line;
  }
  try {
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    const auto parsed = po::command_line_parser(words).options(options()).style(style).run();
    for (const po::option& option : parsed.options) {
      record(option, line);
    }
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
  return line;
}

std::string help_text() {
  std::ostringstream text;
  text << R"(usage: krait [OPTION...] [FILE | -c CODE | -m MODULE | -] [ARGUMENT...]

Program:
  FILE       run a script
  -c CODE    run the code given
  -m MODULE  run a module as a script
  -          run the code on standard input (the default)

)" << options()
       << R"(
Environment:
  KRAIT_EVAL, KRAIT_PROVIDER and KRAIT_PLUGIN_PATH (both joined by ':'),
  KRAIT_LOG_LEVEL and KRAIT_STATS (1 or 0) stand for the options of the same
  name. An option sets its variable, so child processes make the same choice.
)";
  return text.str();
}

}  // namespace krait::launcher
