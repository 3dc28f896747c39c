#include "compute/engine/runner.hpp"

#include <fmt/format.h>

#include "compute/analysis/roofline.hpp"
#include "compute/core/errors.hpp"
#include "compute/engine/benchmark.hpp"
#include "compute/engine/planner.hpp"
#include "compute/engine/printed_text.hpp"
#include "compute/engine/sampler.hpp"
#include "compute/engine/user_variants.hpp"
#include "compute/harness/report_sources.hpp"
#include "compute/model/limits.hpp"

namespace gpulab {
namespace {

// Each message wakes the client, which competes with the CPU variant being timed.
constexpr double progress_interval = 0.1;
// Of a run's progress. The first round also sets each variant up and checks it.
constexpr double first_round_share = 0.5;
// A variant keeps its buffers between its turns only while this many times a run's needs are free.
constexpr double spare_memory = 3;

struct Skipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Runner {
 public:
  Runner(PlannedRun planned, Machine& machine, const message::Start& start, const std::stop_token& stop,
         const Send& send)
      : planned_(std::move(planned)),
        machine_(machine),
        start_(start),
        stop_(stop),
        send_(send),
        pacer_(stop, [this](const std::string& far) { on_long_call(far); }) {}

  void run(const Tensors& files) {
    fit_to_free_gpu_memory();
    run_.request = start_.request;
    run_.date = utc_now();
    run_.is_transfer = planned_.problem.clock == Problem::Clock::Transfer;
    run_.parameters = planned_.problem.parameters;
    run_.summary = planned_.problem.summary;
    run_.threads = planned_.threads;
    run_.working_set = estimated_bytes(planned_.problem.inputs) + estimated_bytes(planned_.problem.outputs) +
                       planned_.problem.inner_bytes;
    send_(message::Started{run_, jobs()});
    run_.measurements = start_.done;
    if (start_.done.empty()) compile_kernels();
    if (start_.request.sampling.mode != Mode::Grade &&
        std::ranges::any_of(jobs(), [&](const Job& job) { return job.will_run() && !is_skipped(job); }))
      prepare(files);
    for (job_ = static_cast<int>(start_.done.size()); std::cmp_less(job_, jobs().size()); ++job_) {
      take_turn(run_.measurements.emplace_back(blank_measurement()));
      if (!machine_.healthy()) return;
    }
    // Taking turns lets every variant meet the same changes in the machine's state.
    for (round_ = 1; round_ < most_rounds && !stop_.stop_requested(); ++round_) {
      for (job_ = 0; std::cmp_less(job_, jobs().size()) && !stop_.stop_requested(); ++job_) {
        Measurement& m = run_.measurements[job_];
        if (m.timed() && benchmark().wants_turn(m)) take_turn(m);
        if (!machine_.healthy()) return;
      }
    }
    benchmarks_.clear();
    finish();
  }

 private:
  const std::vector<Job>& jobs() const { return planned_.plan.jobs; }
  const Workload& workload() const { return *planned_.entry->workload; }
  bool is_skipped(const Job& job) const { return planned_.request.group.skips.contains(key_of(job)); }

  void fit_to_free_gpu_memory() {
    for (const auto& gpu : machine_.environment().gpus) {
      const Job* job = find_by(jobs(), &Job::device, gpu.device());
      if (job == nullptr || !job->unsupported.empty()) continue;
      double available = 0;
      try {
        available = machine_.backend(gpu.device()).free_memory();
      } catch (const std::runtime_error&) {
        continue;  // Its own variants will fail with the cause, and the CPU's still run.
      }
      fit_to_gpu(planned_, gpu.device(), available);
    }
  }

  bool may_run(const UserKernel& kernel) const { return start_.run_code || kernel.trusted; }

  void compile_kernels() {
    for (const UserKernel& kernel : planned_.request.kernels) {
      if (!may_run(kernel) || stop_.stop_requested()) continue;
      send_progress("compiling " + kernel.name);
      send_(message::Compiled{kernel.variant(), compile_for(machine_.environment(), planned_.request.devices,
                                                            workload(), planned_.problem, kernel)});
    }
  }

  void prepare(const Tensors& files) {
    // Not timed, so all the machine's threads may help.
    const Workers helpers(pacer_, machine_.environment().cpu.threads);
    try {
      begin("making the inputs");
      inputs_ = workload().make_inputs(planned_.problem, files, helpers);
      if (start_.done.empty()) send_inputs(files);
      if (start_.request.sampling.mode == Mode::Preview) return;
      begin("computing the float64 reference");
      if (start_.request.sampling.mode == Mode::Growth) {
        growth_ = Growth(workload(), planned_.problem, inputs_, helpers);
        return;
      }
      references_ = workload().reference(planned_.problem, inputs_, helpers);
      send_reference();
    } catch (const Cancelled&) {
      inputs_.clear();  // Each job will now be marked as cancelled.
    }
  }

  void send_inputs(const Tensors& files) const {
    for (const auto& input : planned_.entry->info.inputs) {
      if (!inputs_.contains(input.name)) continue;
      const Tensor& tensor = inputs_.at(input.name);
      const bool like_an_output = std::ranges::any_of(planned_.problem.outputs, [&](const auto& output) {
        return output.second.shape == tensor.shape();
      });
      if (!input.picture && !(start_.request.delivery.send_baselines && like_an_output)) continue;
      const bool unchanged = files.contains(input.name) && files.at(input.name).same_bits(tensor);
      send_tensors(input_source, {{input.name, tensor}}, unchanged ? file_source : "");
    }
  }

  void send_reference() {
    if (!start_.request.delivery.send_baselines) return;
    for (const auto& [name, reference] : references_) {
      if (reference.rows.empty())
        sent_reference_[name] = reference.values.reshaped(planned_.problem.outputs.at(name).shape);
    }
    send_tensors(reference_source, sent_reference_, "");
  }

  const Job& job() const { return jobs()[job_]; }
  const UserKernel* user_kernel() const {
    const UserKernel* named = find_by(planned_.request.kernels, &UserKernel::variant, job().variant);
    return named == nullptr && planned_.request.problem ? &*planned_.entry->info.problem : named;
  }

  Variant variant() const {
    if (user_kernel() != nullptr) return variant_of(workload(), *user_kernel());
    Variant variant = *find_by(planned_.entry->variants, &Variant::id, job().variant);
    // Tensor cores take bfloat16 data as it is.
    if (planned_.problem.outputs.begin()->second.dtype == DType::BFloat16)
      variant.precision = Precision::Full;
    return variant;
  }

  Problem variant_problem() const { return workload().for_variant(planned_.problem, variant()); }

  Bench bench() {
    return {workload(),
            planned_.request,
            inputs_,
            references_,
            {pacer_, planned_.threads},
            machine_.environment().cpu.threads,
            machine_.nvml(),
            std::bind_front(&Runner::announce, this)};
  }

  Benchmark& benchmark() {
    Backend& backend = machine_.backend(job().device);
    const auto has_room = [this, &backend] {
      return available_host_memory() > spare_memory * planned_.plan.host_bytes &&
             (backend.is_host() || backend.free_memory() > spare_memory * planned_.plan.gpu_bytes);
    };
    return benchmarks_.try_emplace(job_, bench(), variant_problem(), variant(), backend, has_room)
        .first->second;
  }

  Measurement blank_measurement() const {
    const Problem problem = variant_problem();
    return {.variant = job().variant,
            .device = job().device,
            .precision = variant().precision,
            .serial = variant().serial,
            .bytes = problem.bytes,
            .flops = problem.flops};
  }

  Tensors first_turn(Measurement& m) {
    if (!job().unsupported.empty()) throw Unsupported(job().unsupported);
    if (is_skipped(job())) throw Skipped(planned_.request.group.skips.at(key_of(job())));
    const UserKernel* own = user_kernel();
    if (own != nullptr && !may_run(*own))
      throw Skipped("its code came inside a file, and nobody agreed to run it");
    begin("setting up");
    if (start_.request.sampling.mode == Mode::Growth) {
      growth_.follow(bench(), variant(), machine_.backend(job().device), m);
      return {};
    }
    if (own != nullptr && start_.request.sampling.mode == Mode::Grade) {
      check_test_cases(bench(), planned_, *own, machine_.backend(job().device), m);
      return {};
    }
    Tensors outputs = benchmark().first_turn(m);
    if (m.trace) send_tensors(writers_source(m.key()), std::exchange(m.trace->writers, {}), "");
    if (own != nullptr && m.check && !m.faulty() && start_.request.sampling.mode != Mode::Trace)
      check_test_cases(bench(), planned_, *own, machine_.backend(job().device), m);
    return outputs;
  }

  void take_turn(Measurement& m) {
    const auto give_up = [&](Status status, const std::string& reason) {
      benchmarks_.erase(job_);
      m = blank_measurement();
      m.status = status;
      m.reason = reason;
    };
    // Only what its first call prints is kept.
    std::optional<PrintedText> quiet;
    if (user_kernel() != nullptr) quiet.emplace(PrintedText::Use::Drop);
    Tensors outputs;
    try {
      if (round_ > 0) begin("setting up");
      outputs = round_ == 0 ? first_turn(m) : benchmark().next_turn(m);
      if (round_ == 0 && user_kernel() != nullptr) suspect_flat_block(*user_kernel(), m);
    } catch (const Skipped& error) {
      give_up(Status::Skipped, error.what());
      m.too_slow = start_.request.group.skips.contains(key_of(job()));  // The client skips only slow jobs.
    } catch (const InputError& error) {
      // A launch may be the whole class's, which only the client knows.
      if (error.field() == ProblemError::field_name ||
          (start_.request.sampling.mode == Mode::Grade && !error.field().empty()))
        throw;
      give_up(Status::Failed, error.what());
    } catch (const Unsupported& error) {
      give_up(Status::Unsupported, error.what());
    } catch (const Cancelled& error) {
      if (round_ == 0) give_up(Status::Cancelled, error.what());  // Later, it keeps the rounds that it has.
    } catch (const TooSlow& slow) {
      give_up(Status::Skipped, start_.request.sampling.mode == Mode::Grade ? too_slow_to_grade(slow.estimate)
                               : job().device.is_simulator()
                                   ? too_slow_to_simulate(slow.estimate)
                                   : too_slow_reason(slow.estimate, start_.request.sampling.budget));
      m.too_slow = true;
    } catch (const std::exception&) {
      give_up(Status::Failed, current_refusal().reason);
      machine_.check_health(job().device);
    }
    keep(m.key(), std::move(outputs));
    Measurement flagged = m;
    if (const GpuInfo* gpu = find_by(machine_.environment().gpus, &GpuInfo::device, m.device))
      flag_beyond_peak(flagged, run_, *gpu);
    send_(message::Measured{std::move(flagged)});
  }

  /// Sends the outputs, and holds on to those that the report may need. Equal results share their memory.
  void keep(const std::string& key, Tensors outputs) {
    if (outputs.empty()) return;
    const auto twin =
        std::ranges::find_if(kept_, [&](const auto& other) { return same_bits(other.second, outputs); });
    const std::string same_as = twin != kept_.end()                   ? twin->first
                                : same_bits(sent_reference_, outputs) ? reference_source
                                                                      : "";
    send_tensors(key, outputs, same_as);
    kept_[key] = twin == kept_.end() ? std::move(outputs) : twin->second;
    const Contenders sides = contenders(run_);
    std::erase_if(kept_, [&](const auto& entry) {
      return std::ranges::none_of(
          std::array{sides.cpu, sides.gpu, sides.serial},
          [&](const Measurement* side) { return side != nullptr && side->key() == entry.first; });
    });
  }

  void send_tensors(const std::string& source, const Tensors& tensors, const std::string& same_as) const {
    if (!start_.request.delivery.send_tensors) return;
    for (const auto& [name, tensor] : tensors) {
      send_(message::Data{source, name, same_as.empty() ? tensor : Tensor(), same_as});
    }
  }

  /// A variant whose outputs were dropped can become the fastest in a later round. It then runs once more.
  Side side_of(const char* key, const Measurement* m) {
    if (m == nullptr) return {key};
    if (!kept_.contains(m->key())) {
      job_ = static_cast<int>(m - run_.measurements.data());
      try {
        const Trial trial(bench(), variant_problem(), variant(), machine_.backend(m->device));
        kept_[m->key()] = trial.execution().download();
      } catch (const std::runtime_error&) {
        machine_.check_health(m->device);  // The times stand, and the report lacks this side's figures.
      }
      job_ = -1;
    }
    return {key, m, kept_[m->key()]};
  }

  void finish() {
    job_ = -1;
    // Comparing large outputs takes a while, and Stop should not wait for it.
    if (!stop_.stop_requested() && start_.request.sampling.mode <= Mode::Once && !references_.empty()) {
      activity_ = "writing the report";
      send_progress(activity_);
      const Contenders sides = contenders(run_);
      const Side cpu = side_of("cpu", sides.cpu != nullptr ? sides.cpu : sides.serial);
      const Side gpu = side_of("gpu", sides.gpu);
      run_.pair = difference_between(
          cpu, sides.gpu != nullptr || sides.cpu == nullptr ? gpu : side_of("cpu", sides.serial));
      run_.report = workload().report({planned_.problem, run_, inputs_, references_, cpu, gpu});
    }
    send_(message::Finished{run_.pair, run_.report});
  }

  std::optional<PairDifference> difference_between(const Side& left, const Side& right) const {
    if (left.outputs.empty() || right.outputs.empty()) return std::nullopt;
    PairDifference pair{run_.label(*left.measurement), run_.label(*right.measurement), {}};
    for (const auto& [name, reference] : references_) {
      if (!reference.secondary) pair.difference.merge(compare(left.outputs.at(name), right.outputs.at(name)));
    }
    return pair;
  }

  /// Always sent, so that the client knows which job was running if the engine dies.
  void begin(const std::string& activity) {
    pacer_.begin_call();
    activity_ = activity;
    share_ = 0;
    call_shares_ = {};
    send_progress(activity);
  }

  void on_long_call(const std::string& far) {
    share_ = std::max(share_, std::lerp(call_shares_.first, call_shares_.second, pacer_.done()));
    send_progress(fmt::format("{}, {}", activity_, far));
  }

  void announce(const std::string& activity, double share, double then) {
    activity_ = activity;
    share_ = std::max(share_, share);
    call_shares_ = {share, then};
    if (since_progress_.seconds() >= progress_interval) send_progress(activity);
  }

  void send_progress(const std::string& text) {
    since_progress_.restart();
    const auto runnable = std::max<std::ptrdiff_t>(std::ranges::count_if(jobs(), &Job::will_run), 1);
    if (job_ >= 0) {
      const auto turns_over = std::ranges::count_if(std::span(jobs()).first(job_), &Job::will_run);
      const double of_round = (static_cast<double>(turns_over) + share_) / static_cast<double>(runnable);
      const double of_later = std::min((static_cast<double>(round_) - 1 + of_round) / (most_rounds - 1), 1.0);
      const double first = start_.request.sampling.mode == Mode::Measure ? first_round_share : 1;
      progress_ = std::max(progress_, round_ == 0 ? first * of_round : std::lerp(first, 1.0, of_later));
    }
    send_(message::Progress{job_, text, progress_});
  }

  PlannedRun planned_;
  Machine& machine_;
  const message::Start& start_;
  std::stop_token stop_;
  const Send& send_;
  Pacer pacer_;

  Run run_;
  Tensors inputs_;
  References references_;
  Tensors sent_reference_;
  Growth growth_;
  std::map<std::string, Tensors> kept_;

  std::map<int, Benchmark> benchmarks_;

  int job_ = -1;
  std::size_t round_ = 0;
  double progress_ = 0;
  std::string activity_;
  double share_ = 0;
  /// The job's progress at the start and at the end of the call under way.
  std::pair<double, double> call_shares_;
  Stopwatch since_progress_;
};

}  // namespace

void run_request(const Catalog& catalog, Machine& machine, const message::Start& start, const Tensors& files,
                 const std::stop_token& stop, const Send& send) try {
  if (start.request.sampling.mode == Mode::Ceilings) {
    measure_ceilings(machine, start.request, stop, send);
  } else if (start.request.sampling.mode == Mode::Burn) {
    burn(machine, start.request, stop, send);
  } else {
    if (start.request.problem && !start.run_code && !start.request.problem->trusted)
      throw InputError("its problem's code came inside a file, and nobody agreed to run it");
    if (start.request.sampling.mode == Mode::Grade &&
        start.request.variants.size() != start.request.kernels.size())
      throw InputError("only a kernel of your own can be graded");
    PlannedRun planned = plan_run(catalog, machine.environment(), start.request, specs_of(files));
    Runner(std::move(planned), machine, start, stop, send).run(files);
  }
} catch (const std::exception&) {
  send(current_refusal());
}

message::Refused current_refusal() {
  using Cause = message::Refused::Cause;
  try {
    throw;
  } catch (const InputError& error) {
    return {Cause::BadInput, error.what(), error.field()};
  } catch (const NoDeviceError& error) {
    return {Cause::NoDevice, error.what(), "device"};
  } catch (const std::bad_alloc&) {
    return {Cause::Failure, "the host ran out of memory; choose a smaller size"};
  } catch (const std::exception& error) {
    return {Cause::Failure, error.what()};
  }
}

}  // namespace gpulab
