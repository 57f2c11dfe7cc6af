#include "numbers/long_work.h"

#include <krait/system.h>

#include <future>
#include <memory>
#include <thread>

namespace krait {
namespace {

constexpr std::chrono::milliseconds kBetweenPolls{10};

// Shared by the two threads, and freed by the one that is done with it last.
struct Job {
  std::vector<std::unique_ptr<char[]>> copies;
  std::vector<Operand> operands;
  LongWork work;
  std::promise<size_t> result;
};

std::shared_ptr<Job> make_job(std::span<const Operand> operands, LongWork work) {
  auto job = std::make_shared<Job>();
  job->work = std::move(work);
  for (const Operand& operand : operands) {
    char* const copy =
        job->copies.emplace_back(std::make_unique_for_overwrite<char[]>(operand.size)).get();
    std::memcpy(copy, operand.data, operand.is_output ? 0 : operand.size);
    job->operands.push_back({copy, operand.size, operand.is_output});
  }
  return job;
}

}  // namespace

Result<size_t> work_in_thread(Thread& thread, std::span<const Operand> operands, LongWork work) {
  std::shared_ptr<Job> job;
  std::future<size_t> result;
  try {
    job = make_job(operands, std::move(work));
    result = job->result.get_future();
    std::thread([job] { job->result.set_value(job->work(job->operands.data())); }).detach();
  } catch (const std::exception&) {
    return no_memory(thread);
  }
  while (without_gil(thread, [&] { return result.wait_for(kBetweenPolls); }) !=
         std::future_status::ready) {
    KR_TRY(poll_interrupts(thread));
  }
  for (size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].is_output) {
      std::memcpy(operands[i].data, job->operands[i].data, operands[i].size);
    }
  }
  return result.get();
}

}  // namespace krait
