#include "ui/pages/differences/probe.hpp"

#include <cstring>

#include "compute/core/text.hpp"
#include "ui/widgets/text.hpp"

namespace gpulab {
namespace {

constexpr std::size_t most_printed_channels = 4;

std::vector<std::int64_t> elements_at(const Comparison& comparison, QPoint pixel) {
  const Slice& slice = comparison.choice.slice;
  std::vector<std::int64_t> elements;
  for (auto [channel, end] = comparison.layout.channels_of(slice); channel < end; ++channel) {
    const std::int64_t index = comparison.layout.index({slice.image, channel, pixel.x(), pixel.y()});
    if (index < comparison.layout.elements) elements.push_back(index);
  }
  return elements;
}

/// All of a pixel's elements if they are few, and otherwise the one that the map shows.
std::vector<std::int64_t> printed_elements(const Comparison& comparison, QPoint pixel) {
  std::vector<std::int64_t> elements = elements_at(comparison, pixel);
  if (elements.size() > most_printed_channels) return {*element_at(comparison, pixel)};
  return elements;
}

std::uint64_t bits_of(const Tensor& tensor, std::int64_t element) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &tensor.bytes()[element * size_of(tensor.dtype())], size_of(tensor.dtype()));
  return bits;
}

/// Table cells: a float's sign, exponent and fraction each have their own.
QString bits_html(std::uint64_t bits, std::uint64_t marked, DType dtype, const QColor& mark) {
  const std::size_t count = 8 * size_of(dtype);
  const std::size_t fraction = info_of(dtype).mantissa_bits;
  const QString cell = "<td style='font-family:monospace,\"DejaVu Sans Mono\"; padding-right:8px'%1>";
  QString html = cell.arg(is_float(dtype) ? "" : " colspan='3'");
  for (std::size_t place = count; place-- > 0;) {
    const QString digit = ((bits >> place) & 1U) != 0 ? "1" : "0";
    html += ((marked >> place) & 1U) != 0 ? qt_format("<b style='color:{}'><u>{}</u></b>", mark.name(), digit)
                                          : digit;
    if (is_float(dtype) && (place == count - 1 || place == fraction)) html += "</td>" + cell.arg("");
  }
  return html + "</td>";
}

}  // namespace

QStringList values_at(const Comparison& comparison, const Tensor& tensor, QPoint pixel) {
  QStringList lines;
  for (const std::int64_t i : printed_elements(comparison, pixel)) lines.push_back(qt(value_text(tensor, i)));
  return lines;
}

QStringList errors_at(const Comparison& comparison, QPoint pixel) {
  MapOptions options = comparison.map.options;
  if (options.metric == Metric::OverThreshold) options.metric = Metric::Absolute;
  QStringList lines;
  for (const std::int64_t i : printed_elements(comparison, pixel)) {
    const double error = metric_value(comparison.pair(), i, options, comparison.map.unit);
    lines.push_back(qt(!std::isfinite(error) || (error == std::round(error) && std::abs(error) < 1e5)
                           ? format_exact(error)
                           : format_significant(error)));
  }
  return lines;
}

std::optional<std::int64_t> element_at(const Comparison& comparison, QPoint pixel) {
  const std::vector<std::int64_t> elements = elements_at(comparison, pixel);
  if (elements.empty()) return std::nullopt;
  return std::ranges::max(elements, {}, [&](std::int64_t i) {
    return distance(comparison.left.values.at(i), comparison.right.values.at(i));
  });
}

QString probe_text(const Comparison& comparison, QPoint pixel) {
  const auto element = element_at(comparison, pixel);
  if (!element) return "Past the end of the vector.";
  const auto values = [&](const Tensor& tensor) {
    return qt_format("({})", values_at(comparison, tensor, pixel).join(' '));
  };
  const QString place = comparison.subject->picture ? QString("x %1, y %2").arg(pixel.x()).arg(pixel.y())
                                                    : qt(position_text(*element, comparison.layout.shape));
  const QString before =
      comparison.before.values.empty() ? "" : values(comparison.before.values) + " became ";
  return qt_format("{}:  {}{} and {}", place, before, values(comparison.left.values),
                   values(comparison.right.values));
}

QString probe_html(const Comparison& comparison, std::int64_t element, const QColor& mark) {
  const Subject& subject = *comparison.subject;
  const Source* left = &comparison.left_source();
  const Source* right = &comparison.right_source();
  const Source* reference = subject.first(Source::Kind::Reference);
  const bool scalar = comparison.layout.elements == 1;
  std::vector<const Source*> rows;
  const auto add = [&](const Source* source) {
    if (source != nullptr && std::ranges::count(rows, source) == 0) rows.push_back(source);
  };
  for (const Source& source : subject.sources)
    add(scalar || source.kind == Source::Kind::Input ? &source : nullptr);
  for (const Source* source : {left, right, reference}) add(source);

  const Source* standard = scalar && reference != nullptr ? reference : right;
  const QString place = scalar ? "" : qt_format("Element {}. ", position_text(element, subject.shape()));
  const QString marked = scalar ? "those that differ from " + standard->label.toHtmlEscaped()
                                : "those in which the two sides differ";
  QString html = qt_format("{}Marked bits are {}.<table cellspacing='0' cellpadding='1'>", place, marked);
  if (is_float(left->values.dtype()))
    html +=
        "<tr><td></td><td></td><td><small>sign&nbsp;</small></td><td><small>exponent&nbsp;</small></"
        "td><td><small>fraction</small></td></tr>";
  for (const Source* row : rows) {
    const Tensor& other = (row == right && !scalar ? left : standard)->values;
    const Tensor& values = row->values;
    const bool comparable = other.dtype() == values.dtype() && (scalar || row == left || row == right);
    const std::uint64_t bits = bits_of(values, element);
    const QString name = row->label.toHtmlEscaped();
    html += qt_format(
        "<tr valign='middle'><td style='white-space:nowrap'>{}&nbsp;&nbsp;</td><td "
        "style='white-space:nowrap'>{}&nbsp;&nbsp;</td>{}</tr>",
        row == left || row == right ? qt_format("<b>{}</b>", name) : name,
        escaped(value_text(values, element)),
        bits_html(bits, comparable ? bits ^ bits_of(other, element) : 0, values.dtype(), mark));
  }
  html += "</table>";
  for (const Source* row : rows) {
    if (row->writer_of)
      html +=
          qt_format("<div>In {} it {}.</div>", row->label.toHtmlEscaped(), escaped(row->writer_of(element)));
  }
  return html;
}

}  // namespace gpulab
