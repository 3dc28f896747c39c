#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QShortcut>
#include <QSplitter>
#include <QVBoxLayout>

#include "ui/code/kernel_editor.hpp"
#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace gpulab {
namespace {

void add_control(QHBoxLayout& row, const QString& label, QWidget* control, const char* name,
                 const QString& help) {
  control->setObjectName(name);
  control->setToolTip(tooltip(help));
  control->setAccessibleName(label.isEmpty() ? help : label);
  if (!label.isEmpty()) row.addWidget(new QLabel(label));
  row.addWidget(control, qobject_cast<QLineEdit*>(control) != nullptr ? 1 : 0);
}

}  // namespace

QLayout* KernelEditor::make_file_row() {
  auto* start_from = new QPushButton("Start from  ");
  auto* open = new QPushButton("Open…");
  auto* save = new QPushButton("Save…");
  start_from->setMenu(starters_);
  beside_choice_->addItems({"nothing", "the PTX", "the given code"});
  connect(open, &QPushButton::clicked, this, &KernelEditor::open_requested);
  connect(save, &QPushButton::clicked, this, &KernelEditor::save_requested);
  auto* row = new QHBoxLayout;
  add_control(*row, {}, start_from, "kernel_start_from",
              "Replace the text with a kernel or a template. Yours stays in this list.");
  add_control(*row, {}, open, "kernel_open", "Open a .cu file. It runs only when you say so.");
  add_control(*row, {}, save, "kernel_save",
              "Save it as a .cu file, with its block, grid and switches (Ctrl+S).");
  add_control(*row, "Name", name_, "kernel_name", "In the charts it is cuda/user-NAME.");
  add_control(*row, "Beside it", beside_choice_, "kernel_beside_choice",
              "PTX is the assembly that the compiler made. The given code comes before yours.");
  return row;
}

QLayout* KernelEditor::make_launch_row() {
  rivals_->addItems({"the tuned", "all ticked"});
  grid_->setPlaceholderText(automatic_grid);
  auto* row = new QHBoxLayout;
  add_control(*row, "Block", block_, "kernel_block", "Threads in each block, as 256 or 16x16.");
  add_control(*row, "Grid", grid_, "kernel_grid", "Blocks, as 1000 or 32x32. auto gives each item a thread.");
  add_control(*row, {}, fma_, "kernel_fma", "Fused multiply-add: a * b + c rounds once, not twice.");
  add_control(*row, {}, fast_math_, "kernel_fast_math",
              "Approximate division, roots and functions, in float32.");
  add_control(
      *row, "Against", rivals_, "kernel_rivals",
      "The tuned variants, for a fifth of a second each; or all that the form has ticked, with its budget.");
  add_control(*row, {}, run_, "kernel_run", "Compile it, check it and time it (Ctrl+Enter).");
  scale_font(run_, 1, true);
  return row;
}

void KernelEditor::lay_out() {
  messages_->setObjectName("kernel_messages");
  messages_->setAccessibleName("The compiler's messages");
  messages_->setWordWrap(true);
  messages_->hide();
  outcome_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* panes = new QSplitter;
  panes->addWidget(code_);
  panes->addWidget(beside_);
  panes->setChildrenCollapsible(false);
  auto* body = new QVBoxLayout(body_);
  body->setContentsMargins({});
  body->setSpacing(4);
  body->addLayout(make_file_row());
  body->addWidget(panes, 1);
  body->addWidget(messages_);
  body->addLayout(make_launch_row());
  body->addWidget(outcome_);
  for (const auto key : {Qt::Key_Return, Qt::Key_Enter})
    connect(new QShortcut(Qt::CTRL | key, body_), &QShortcut::activated, this,
            &KernelEditor::compile_and_run);

  no_kernels_->setText("This workload takes no kernel of your own.\nChoose another in the form.");
  no_kernels_->setAlignment(Qt::AlignCenter);
  no_kernels_->setForegroundRole(muted_role);
  scale_font(no_kernels_, 1.15, false);
  body_->hide();
  auto* whole = new QVBoxLayout(this);
  whole->setContentsMargins({});
  whole->addWidget(body_);
  whole->addWidget(no_kernels_);
}

}  // namespace gpulab
