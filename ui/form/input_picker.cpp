#include "ui/form/input_picker.hpp"

#include "ui/widgets/paragraph.hpp"

namespace gpulab {
namespace {

QPushButton* make_open_button(const TensorInfo& input, bool alone) {
  const QString name = qt(input.name);
  const QString what = input.numbered ? qt_format("files of your own for {0}1, {0}2 and so on", name)
                                      : "a file of your own for " + name;
  const QString help = qt_format("Use {}. You can also drop files on the window.{}", what,
                                 alone ? "" : " Several at once are matched to the inputs by their names.");
  const QString text = !alone          ? "Open " + name
                       : input.picture ? "Open a picture or array…"
                                       : "Open a .npy file…";
  QPushButton* open = named(new QPushButton(text), "open_" + name, help, "Open " + name);
  open->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  return open;
}

}  // namespace

InputPicker::InputPicker(Draft& draft) {
  const std::vector<TensorInfo>& inputs = draft.workload()->inputs;
  QHBoxLayout* buttons = hbox({}, no_margins, space);
  QVBoxLayout* column = vbox({buttons}, no_margins, space / 2);
  setLayout(column);
  for (const TensorInfo& input : inputs) {
    QPushButton* open = make_open_button(input, inputs.size() == 1);
    constexpr std::size_t longest_short_name = 7;
    input.name.size() <= longest_short_name || inputs.size() == 1 ? buttons->addWidget(open)
                                                                  : column->addWidget(open);
    const Row& row =
        rows_.emplace_back(Row{input, new ShortLine("file_" + qt(input.name)),
                               icon_button("close", "clear_" + qt(input.name),
                                           "Put the file away, and go back to the built-in input")});
    column->addLayout(hbox({{row.name, 1}, row.clear}));
    connect(open, &QPushButton::clicked, this, [this, name = input.name] { emit open_requested(name); });
    connect(row.clear, &QPushButton::clicked, &draft,
            [&draft, name = input.name] { draft.clear_input(name); });
  }
  show_files({});
}

void InputPicker::show_files(const InputFiles& files) {
  for (const Row& row : rows_) {
    QString text;
    QStringList tips;
    for (const auto& [name, file] : files) {
      if (!row.input.covers(name)) continue;
      text = (rows_.size() > 1 ? qt(name) + ": " : "") + file.name();
      tips.push_back(qt_format("{}: {}\n{}", name, file.path, file.note).trimmed());
    }
    set_or_hide(row.name, tips.size() > 1 ? qt_format("{}: {} files", row.input.name, tips.size()) : text);
    row.name->setToolTip(tooltip(tips.join('\n')));
    row.clear->setVisible(!tips.isEmpty());
  }
}

}  // namespace gpulab
