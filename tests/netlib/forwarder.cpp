// run.py sets these variables:
//   SITE_LIBRARY, SITE   where calls go
//   SITE_ROUTINES        the routines under test. The testers' other calls go to mgpu on the host.
//   HOST_LIBRARY         the library of the host's sites
//   CALL_COUNTS          a file that gets the number of calls that the site has had, by routine
//   SPOIL                if set, the site's outputs are lost, which the tester must notice
#include "tests/netlib/forwarder.hpp"

#include "tests/support/site_library.hpp"

#include <fstream>

// The tester's own. That of CBLAS swaps positions if the flag is set.
extern "C" {
MGPU_WEAK void xerbla_(const char *routine, const int *position, size_t length);
MGPU_WEAK void cblas_xerbla(int position, const char *routine, const char *format, ...);
MGPU_WEAK extern int RowMajorStrg;
}

namespace mgpu::test {
namespace {

Site load_site(const char *file, const std::string &name) {
  const auto sites = sites_in(file);
  const Site &site = sites.at(std::ranges::find(sites, name, &Site::name) - sites.begin());
  constexpr int skipped = 77;
  if (site.why_unavailable && site.why_unavailable())
    std::_Exit(skipped);
  return site;
}

// An array's copy in the site's memory, with no room to spare.
class Staged {
public:
  Staged(const Memory &memory, void *original, size_t bytes, bool is_input)
      : memory_(memory), original_(static_cast<char *>(original)),
        before_(original_, original_ + bytes), is_input_(is_input),
        copy_(bytes > 0 ? memory.allocate(bytes) : nullptr) {
    if (copy_)
      memory.upload(copy_, original, bytes);
  }

  void *copy() const { return copy_; }

  // Only what changed, since two arrays may interleave.
  void finish(bool keeps_changes) const {
    if (copy_ && !is_input_ && keeps_changes) {
      std::vector<char> after(before_.size());
      memory_.download(after.data(), copy_, after.size());
      for (size_t i = 0; i < after.size(); ++i)
        if (after[i] != before_[i])
          original_[i] = after[i];
    }
    memory_.release(copy_);
  }

private:
  const Memory &memory_;
  char *original_;
  std::vector<char> before_;
  bool is_input_;
  void *copy_;
};

size_t extent_of(const Routine &routine, const Argument &array, const AnyCall &call) {
  if (const Argument *size = routine.find("l" + array.name); size && array.name.ends_with("work"))
    return size->get<Int>(call);
  if (!array.footprint) // gelsd returns the sizes of these too
    return routine.is({"gelsd"}) ? 1 : 0;
  Footprint footprint = array.footprint(call);
  if (routine.is({"laswp"}) && array.name == "a") { // it has the rows that the pivots name
    const Argument &pivots = *routine.find("ipiv");
    const Int *first = pivots.get<const Int *>(call),
              *end = first + pivots.footprint(call).extent();
    for (first += routine.find("k1")->get<Int>(call) - 1; first < end; ++first)
      footprint.band.matrix.rows = max(footprint.band.rows(), *first);
  }
  return footprint.extent();
}

class Switchboard {
public:
  Switchboard() {
    const std::string names = std::string(" ") + std::getenv("SITE_ROUTINES") + " ";
    for (const Routine &routine : catalogue())
      is_tested_.push_back(names.find(" " + routine.name + " ") != std::string::npos);
  }
  Switchboard(const Switchboard &) = delete;
  ~Switchboard() {
    std::ofstream file(std::getenv("CALL_COUNTS"));
    for (const Routine &routine : catalogue())
      file << routine.name << ' ' << counts_[routine.index] << '\n';
  }

  Outcome forward(const AnyCall &call, Spelling spelling) {
    const Routine &routine = catalogue()[call.routine];
    if (!is_tested_[call.routine])
      return checked(host_, routine, call, spelling);
    bool is_query = false;
    routine.for_each_workspace(call, [&](const Argument &, const Argument &size, Offset) {
      is_query |= size.get<Int>(call) == workspace_query;
    });
    if (is_query)
      return checked(host_, routine, call, spelling);
    if (routine.first_bad(call) != 0)
      return checked(site_, routine, call, spelling);
    ++counts_[call.routine];
    return staged(routine, call);
  }

private:
  // The site gets no more than Netlib's least workspace.
  Outcome staged(const Routine &routine, const AnyCall &given) const {
    AnyCall call = given;
    routine.for_each_workspace(given, [&](const Argument &, const Argument &size, Offset least) {
      size.set(call, Int(least));
    });
    const AnyCall sized = call;
    std::vector<Staged> arrays;
    for (const Argument &argument : routine.arguments) {
      if (argument.kind != Kind::array || !argument.get<void *>(given))
        continue;
      const size_t bytes = extent_of(routine, argument, sized) * size_of(argument.type);
      arrays.emplace_back(site_.memory, argument.get<void *>(given), bytes, argument.is_input);
      argument.set(call, arrays.back().copy());
    }
    const Outcome outcome = site_.compute(call);
    for (const Staged &array : arrays)
      array.finish(!spoils_);
    return spoils_ ? 0 : outcome;
  }

  // Passes the site's report of a bad argument on to the tester.
  static Outcome checked(const Site &site, const Routine &routine, const AnyCall &call,
                         Spelling spelling) {
    const Outcome outcome = site.compute(call);
    const Report report = site.take_report();
    if (report.count == 0)
      return outcome;
    const int unseen = site.is_fortran() && routine.find("layout") ? 1 : 0;
    const int position = report.position + unseen - spelling.missing_arguments;
    if (spelling.form == Form::fortran) {
      std::string name = spelling.name;
      name.resize(std::max<size_t>(name.size(), 6), ' ');
      xerbla_(name.data(), &position, name.size());
    } else {
      RowMajorStrg = 0;
      cblas_xerbla(position, spelling.name, "");
    }
    return outcome.re + (routine.yields == Yields::info ? report.position - position : 0);
  }

  Site site_ = load_site(std::getenv("SITE_LIBRARY"), std::getenv("SITE"));
  Site host_ = load_site(std::getenv("HOST_LIBRARY"), "c_work");
  bool spoils_ = std::getenv("SPOIL") != nullptr;
  std::vector<bool> is_tested_;
  std::vector<long> counts_ = std::vector<long>(catalogue().size());
};

} // namespace

Outcome forward_to_site(const AnyCall &call, Spelling spelling) {
  static Switchboard switchboard;
  return switchboard.forward(call, spelling);
}

} // namespace mgpu::test
