#include "log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>
#include <memory>
#include <string>

namespace krait::core {
namespace {

// Kept apart from the logger, which most runs then never have to make.
std::atomic<KrLogLevel> threshold = KR_LOG_WARNING;

spdlog::level::level_enum to_spdlog(KrLogLevel level) {
  switch (level) {
    case KR_LOG_TRACE:
      return spdlog::level::trace;
    case KR_LOG_DEBUG:
      return spdlog::level::debug;
    case KR_LOG_INFO:
      return spdlog::level::info;
    case KR_LOG_WARNING:
      return spdlog::level::warn;
    case KR_LOG_ERROR:
      return spdlog::level::err;
    case KR_LOG_OFF:
      break;
  }
  return spdlog::level::off;
}

spdlog::logger* make_logger() {
  // Stdout belongs to the program that is running.
  auto* logger = new spdlog::logger("krait", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern("%n [%l] %v");
  logger->set_level(spdlog::level::trace);
  return logger;
}

// Never destroyed, because a plugin may log while the process exits.
spdlog::logger& logger() {
  static spdlog::logger* const instance = make_logger();
  return *instance;
}

}  // namespace

void set_log_level(KrLogLevel level) {
  threshold = level;
}

void log(KrLogLevel level, std::string_view source, std::string_view message) {
  if (level != KR_LOG_OFF && to_spdlog(level) >= to_spdlog(threshold)) {
    const std::string line = std::string(source).append(": ").append(message);
    logger().log(to_spdlog(level), spdlog::string_view_t(line));
  }
}

}  // namespace krait::core
