#pragma once

#include <QImage>

#include "ui/pages/content.hpp"

namespace gpulab {

/// A page that needs no script and no other file. Whatever is put on it stays text.
class HtmlPage {
 public:
  explicit HtmlPage(std::string title) : title_(std::move(title)) {}

  /// `style` is "", "quiet", "warning", "banner" or "answer".
  void add_text(const std::string& tag, const std::string& text, const std::string& style = {});
  void add_lines(const std::vector<std::string>& lines, const std::string& style = {});
  void add_headline(const Headline& headline);
  void add_table(const Table& table);
  /// On the UI thread.
  void add_chart(const ChartData& data, const QString& machine);
  void add_picture(const QByteArray& bytes, const std::string& type, const std::string& description);

  std::string html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace gpulab
