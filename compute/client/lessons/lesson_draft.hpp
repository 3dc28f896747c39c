#pragma once

#include "compute/client/lessons/lesson.hpp"

namespace gpulab {

class Client;

/// A lesson while it is edited. In a file, a step without runs shows those of the step before it. Here each
/// step knows its own, so that moving or removing one never changes what another shows.
struct LessonDraft {
  struct Source {
    std::vector<Request> runs;
    /// May be null.
    RecordPtr results;
    /// The results are as they were measured, with names of hosts and folders.
    bool is_private = false;
  };
  struct Step {
    /// Without runs or a recording.
    LessonStep content;
    /// Null for text that comes before any run.
    std::shared_ptr<const Source> source{};
  };

  explicit LessonDraft(const Lesson& lesson);

  /// With words to start from.
  static Step step_about(const RecordPtr& record);
  /// Each series of it that a step can show, as a record of its own.
  static std::vector<RecordPtr> parts_of(const RecordPtr& record);

  /// Why it cannot be saved. Empty if it can. `client` has the code that its steps show.
  std::string problem(const Client& client) const;
  Lesson lesson() const;

  std::string title;
  std::string summary;
  std::vector<Step> steps;
};

}  // namespace gpulab
