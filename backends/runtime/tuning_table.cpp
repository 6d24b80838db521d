#include "backends/runtime/tuning_table.hpp"

#include "backends/runtime/stream/stream.hpp"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

namespace mgpu {
namespace {

const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : nullptr;
}

// The lines that say something, without their comments and with single blanks between words.
class Lines {
public:
  explicit Lines(FILE *file) : file_(file) {}

  // Empty at the end of the file.
  const char *next() {
    size_t length = 0;
    bool is_comment = false;
    ++number;
    for (int byte = 0; (byte = next_byte()) != EOF && length + 1 < sizeof(text_);) {
      byte = byte == '\r' ? end_of_line() : byte;
      if (byte == '\n' && length > 0)
        break;
      number += byte == '\n' ? 1 : 0;
      is_comment = byte == '#' || (is_comment && byte != '\n');
      // A table is ASCII, so this reads one with a byte order mark or in UTF-16 too.
      if (is_comment || byte == 0 || (number == 1 && length == 0 && !isascii(byte)))
        continue;
      if (!isspace(byte) || (length > 0 && text_[length - 1] != ' '))
        text_[length++] = isspace(byte) ? ' ' : isprint(byte) ? char(byte) : '?';
    }
    text_[length > 0 && text_[length - 1] == ' ' ? length - 1 : length] = '\0';
    return text_;
  }

  int number = 0;

private:
  int next_byte() { return feof(file_) || ferror(file_) ? EOF : getc(file_); }

  // After a carriage return, with or without a line feed.
  int end_of_line() {
    if (const int next = next_byte(); next != '\n' && next != EOF)
      ungetc(next, file_);
    return '\n';
  }

  FILE *file_;
  char text_[256] = {};
};

// What follows the first word, if that is `word`.
const char *after(const char *word, const char *line) {
  const size_t length = strlen(word);
  return strncmp(line, word, length) == 0 && line[length] == ' ' ? line + length + 1 : nullptr;
}

// 0 for anything else than a number.
long number_in(const char *text) {
  char *end = nullptr;
  const long number = strtol(text, &end, 10);
  return *end ? 0 : number;
}

// These two return what is wrong with the line, if anything.
const char *read_range(const char *line, VendorRanges &ranges) {
  VendorRange range = {};
  char least[16], most[16];
  int end = 0;
  if (sscanf(line, "%23[a-z0-9_] vendor %15s %15s%n", range.routine, least, most, &end) != 3 ||
      line[end])
    return "is no setting";
  if (number_in(least) < 1 || number_in(least) > number_in(most) || number_in(most) > INT32_MAX)
    return "has a value outside its range";
  if (ranges.count == VendorRanges::capacity)
    return "is one range too many";
  range.least = Int(number_in(least));
  range.most = Int(number_in(most));
  ranges.each[ranges.count++] = range;
  return nullptr;
}

const char *read_setting(const char *line, Tuning &tuning) {
  const char *letter = strchr(precision_letters, line[0]);
  for (int knob = 0; letter && line[1] == ' ' && knob < knob_count; ++knob)
    if (const char *text = after(knob_choices[knob].name, line + 2)) {
      const auto &[least, second, third, fourth, most] = knob_choices[knob].values;
      int &value = tuning.values[letter - precision_letters][knob];
      if (value != 0)
        return "repeats a setting";
      if (number_in(text) < least || number_in(text) > most)
        return "has a value outside its range";
      value = int(number_in(text));
      return nullptr;
    }
  return "is no setting";
}

} // namespace

Text<4096> TuningTable::path_for(const GpuDescription &gpu) {
  Text<4096> path;
  const char *named = variable("MGPU_TUNING"), *config = variable("XDG_CONFIG_HOME");
  if (named)
    path.add("%s", strcasecmp(named, "none") == 0 ? "" : named);
  else if (const char *folder = config ? config : variable("HOME"))
    path.add("%s%s/mgpu/%s-%d.tuning", folder, config ? "" : "/.config", gpu.architecture,
             gpu.processors);
  return path;
}

Text<192> TuningTable::name_of(const GpuDescription &gpu) {
  Text<192> name;
  name.add("%s with %d processors", gpu.architecture, gpu.processors);
  return name;
}

TuningTable::TuningTable(const char *path, const GpuDescription &gpu) {
  FILE *file = fopen(path, "re");
  if (file)
    state = parse(file, gpu);
  if (!file || ferror(file)) {
    state = errno == ENOENT || errno == ENOTDIR ? State::absent : State::unreadable;
    problem = {};
    problem.set("cannot be read: %m");
  }
  if (file)
    fclose(file);
}

TuningTable::State TuningTable::parse(FILE *file, const GpuDescription &gpu) {
  Lines lines(file);
  const char *line = lines.next();
  const auto damaged = [&](const char *fault) {
    if (*line)
      problem.set("is damaged: line %d, '%.60s', %s", lines.number, line, fault);
    else
      problem.set("is damaged: it is cut short");
    return State::damaged;
  };
  const char *format = after(signature, line);
  if (!format && strncmp(signature, line, strlen(line)) != 0) {
    problem.set("is not a tuning table: it does not start with '%s'", signature);
    return State::foreign;
  }
  if (format && number_in(format) > version) {
    problem.set("is from a newer mgpu: it has format %s, and this mgpu reads up to format %d",
                format, version);
    return State::newer;
  }
  if (!format || number_in(format) < 1)
    return damaged("has no format number");

  const char *owner = after("gpu", line = lines.next());
  if (!owner || feof(file))
    return damaged("names no GPU");
  if (strcmp(owner, name_of(gpu).text()) != 0) {
    problem.set("is for another GPU: %s, and not %s", owner, name_of(gpu).text());
    return State::foreign;
  }

  GpuTuning read = {};
  while (strcmp(line = lines.next(), "end") != 0)
    if (const char *fault = !*line                     ? ""
                            : strstr(line, " vendor ") ? read_range(line, read.vendor)
                                                       : read_setting(line, read.knobs))
      return damaged(fault);
  line = lines.next();
  if (*line)
    return damaged("comes after the end");
  tuning = read;
  return State::good;
}

GpuTuning tuning_for(const GpuDescription &gpu) {
  const Text<4096> path = TuningTable::path_for(gpu);
  if (!path)
    return {};
  const TuningTable table(path.text(), gpu);
  if (table.problem && (table.state != TuningTable::State::absent || variable("MGPU_TUNING")))
    fprintf(stderr, "mgpu: the tuning table %s %s. GPU %d runs untuned; mgpu-tune makes a table.\n",
            path.text(), table.problem.text(), gpu.number);
  return table.tuning;
}

} // namespace mgpu
