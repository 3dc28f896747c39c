#pragma once

#include <string>
#include <vector>

#include "compute/core/sheet.hpp"
#include "compute/model/measurement.hpp"

// Results against what their devices can do.
namespace gpulab {

/// Null unless it was measured.
const Ceiling* find_ceiling(const Environment& environment, DeviceId device, const std::string& kind);
/// "memory bandwidth", "TF32 arithmetic".
std::string ceiling_name(const std::string& kind);
/// "3.02 TB/s", "52.1 TFLOP/s", "4.10 µs".
std::string rate_text(const std::string& kind, double value);
/// Of what the hardware allows at the clock and the link that it had meanwhile, or at its highest if the
/// ceiling is past that. 0 if the peak is unknown.
double share_of_peak(const Ceiling& ceiling, const Environment& environment);
/// Each ceiling with its share of the hardware's peak, and its method.
Sheet ceilings_sheet(const Environment& environment);

/// One variant under its device's roof.
struct RooflinePoint {
  std::string label;
  DeviceId device;
  /// Operations for each byte, and operations a second. Both are 0 for a transfer.
  double intensity = 0;
  double rate = 0;
  /// The kind of ceiling that its operations count against.
  std::string arithmetic;
  /// The kind of ceiling that sets its least possible time, and that time over its own.
  std::string bound;
  double share = 0;
  /// It passes the measured ceiling by more than noise. `sentence` says what could explain that.
  bool above = false;
  /// "cuda/tuned is bound by memory bandwidth, and reaches 93% of the measured 3.02 TB/s."
  std::string sentence;
  /// How many products it makes for each one in `rate`. Its roof is as many times lower.
  int products = 1;
};

/// The timed variants whose result is fit to compare, on devices whose ceilings were measured.
std::vector<RooflinePoint> roofline(const Run& run, const Environment& environment);

/// Fills in `beyond_peak`, or adds a note where the card's cache explains the rate.
void flag_beyond_peak(Measurement& measurement, const Run& run, const GpuInfo& gpu);

}  // namespace gpulab
