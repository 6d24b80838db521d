#include "backends/runtime/tuning_table.hpp"
#include "tools/tune/tune.hpp"

#include <fmt/format.h>

#include <memory>
#include <unistd.h>

namespace mgpu::tune {

namespace fs = std::filesystem;
using State = TuningTable::State;

Destination::Destination(const GpuDescription &gpu)
    : gpu_(gpu), path_(TuningTable::path_for(gpu).text()) {
  if (path_.empty())
    throw std::runtime_error("there is no place for the table; name a file in MGPU_TUNING");
  const TuningTable old(path_.c_str(), gpu);
  if (old.state != State::absent && old.state != State::good && old.state != State::damaged)
    throw std::runtime_error(fmt::format("{} {}. Move it away, or name another file in MGPU_TUNING",
                                         path_.string(), old.problem.text()));
  // Resolves symbolic links, so that writing the table replaces the file and not a link to it.
  path_ = fs::weakly_canonical(fs::absolute(path_));
  if (fs::exists(path_) && !fs::is_regular_file(path_))
    throw std::runtime_error(path_.string() + " is not a regular file");
  fs::create_directories(path_.parent_path());
  if (access(path_.parent_path().c_str(), W_OK) != 0)
    throw fmt::system_error(errno, "cannot write in {}", path_.parent_path().string());
}

std::string Destination::write(const GpuTuning &tuning) const {
  std::string text =
      fmt::format("{} {}\ngpu {} # {}\n", TuningTable::signature, TuningTable::version,
                  TuningTable::name_of(gpu_).text(), gpu_.name);
  for (int precision = 0; precision < precision_count; ++precision)
    for (int knob = 0; knob < knob_count; ++knob)
      if (const int value = tuning.knobs.values[precision][knob]; value != 0)
        text +=
            fmt::format("{} {} {}\n", precision_letters[precision], knob_choices[knob].name, value);
  for (const VendorRange &range : tuning.vendor)
    text += fmt::format("{} vendor {} {}\n", range.routine, range.least, range.most);
  text += "end\n";

  const std::string draft = fmt::format("{}.{}", path_.string(), getpid());
  try {
    const std::unique_ptr<FILE, int (*)(FILE *)> file(fopen(draft.c_str(), "w"), fclose);
    if (!file || fputs(text.c_str(), file.get()) < 0 || fflush(file.get()) != 0 ||
        fsync(fileno(file.get())) != 0)
      throw fmt::system_error(errno, "cannot write {}", draft);
    if (TuningTable(path_.c_str(), gpu_).state == State::damaged)
      fs::copy_file(path_, path_.string() + ".damaged", fs::copy_options::overwrite_existing);
    fs::rename(draft, path_);
  } catch (const std::exception &) {
    unlink(draft.c_str());
    throw;
  }
  return text;
}

} // namespace mgpu::tune
