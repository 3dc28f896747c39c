#include "ui/pages/code/code_page.hpp"
#include "compute/analysis/table.hpp"
#include "compute/client/record_text.hpp"
#include "compute/core/text.hpp"
#include "ui/pages/code/changed_lines.hpp"

#include <QApplication>
#include <QClipboard>

#include "compute/client/variant_source.hpp"
#include "compute/model/presets.hpp"

namespace gpulab {

CodePage::CodePage(const Models& models) : Page(PageId::Code, models) {
  modes_->addTab("Read");
  modes_->addTab("Write your own");
  modes_->addTab("Look inside");
  modes_->addTab("Grade");
  ladder_card_->setFixedWidth(scaled(232));
  pages_->addWidget(make_reader());
  pages_->addWidget(editor_);
  pages_->addWidget(inside_);
  pages_->addWidget(grades_);

  setLayout(vbox({controls_, {pages_, 1}}, no_margins, 3 * space / 2));

  connect(modes_, &QTabBar::currentChanged, this, &CodePage::refresh);
  connect(with_next_, &QCheckBox::clicked, this, &CodePage::refresh);
  connect(sass_, &QCheckBox::toggled, inside_, &InsideView::set_sass_shown);
  connect(inside_, &InsideView::answered, this, &Page::banner_changed);
  connect(grades_, &GradeView::answered, this, &Page::banner_changed);
  connect(
      traced_, &QComboBox::activated, this,
      [this] {
        traces_own_ = traced_->currentData().isNull();
        if (!traces_own_) wanted_ = traced_->currentData().toString().toStdString();
        look_inside();
      },
      Qt::QueuedConnection);
  connect(variant_, &QComboBox::activated, this, [this] { show_variant(chosen()); }, Qt::QueuedConnection);
  connect(ladder_->selectionModel(), &QItemSelectionModel::currentChanged, this,
          [this](const QModelIndex& index) {
            if (index.isValid() && index.row() != variant_->currentIndex())
              show_variant(index.data(Qt::UserRole).toString().toStdString());
          });
  connect(
      workloads_, &QComboBox::activated, this,
      [this, &draft = models.draft] {
        draft.turn_to(workload_ = workloads_->currentData().toString().toStdString());
        refresh();
      },
      Qt::QueuedConnection);
  for (const SourcePane* pane : {&left_, &right_})
    connect(pane->code(), &QPlainTextEdit::textChanged, this, &CodePage::mark_changes);
  connect(edit_copy_, &QPushButton::clicked, this, &CodePage::edit_copy);
  connect(&models.draft, &Draft::checked, this, &CodePage::follow_form);
  connect(&models.selection, &Selection::changed, this, [this] {
    if (shown() == nullptr) return;
    editor_->show_outcome(*shown()->part);
    if (std::exchange(workload_, shown()->run().request.workload) != shown()->run().request.workload)
      refresh_when_seen();
  });
  connect(&models.files, &FileJobs::kernel_opened, this,
          [this, &preferences = models.preferences](const KernelFile& file, const QString& path) {
            preferences.add_recent_file(path);
            open(file);
          });
}

QWidget* CodePage::make_reader() {
  for (const SourcePane* pane : {&left_, &right_})
    pane->card()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  return widget_with(hbox({ladder_card_, {left_.card(), 1}, {right_.card(), 1}}, no_margins, 3 * space / 2));
}

Banner CodePage::banner() const {
  const WorkloadInfo* workload = find_by(models().client.workloads(), &WorkloadInfo::id, workload_);
  if (workload == nullptr)
    return {{"The code of each workload", {"it comes from the engine, which has not answered yet"}}};
  if (task() == Task::LookInside) return {inside_->answer()};
  if (task() == Task::Grade) return {grades_->answer()};
  if (task() == Task::Write)
    return {{workload->title + ": a kernel of your own",
             {"it is checked against the reference, on other sizes too, before it is timed"}}};
  Headline ladder{workload->title + ", from naive to tuned", {"each step of the ladder adds one idea"}};
  if (run() != nullptr && std::ranges::any_of(run()->measurements, &Measurement::timed))
    ladder.qualifiers.push_back("kernel times for " + run()->summary);
  return {ladder, {}, run() != nullptr ? stamp_of(*shown()->whole) : ""};
}

void CodePage::list_variants(const WorkloadInfo* workload) {
  std::vector<VariantInfo> all = workload != nullptr ? workload->variants : std::vector<VariantInfo>();
  for (const UserKernel& kernel : run() != nullptr ? run()->request.kernels : std::vector<UserKernel>())
    all.push_back(info_of(kernel));
  variant_->clear();
  for (const VariantInfo& variant : all)
    variant_->addItem(qt(variant_title(variant.id, variant.serial)), qt(variant.id));
  const auto first_on_gpu = std::ranges::find_if(all, &VariantInfo::on_gpu);
  const int wanted = variant_->findData(qt(wanted_));
  variant_->setCurrentIndex(wanted >= 0                 ? wanted
                            : first_on_gpu == all.end() ? 0
                                                        : static_cast<int>(first_on_gpu - all.begin()));
  variants_.setRowCount(variant_->count());
  variants_.setColumnCount(1);
  for (int row = 0; const VariantInfo& variant : all) {
    const Measurement* m = measurement_of(variant.id);
    const QString kind = variant.step > 0 ? qt_format("step {}", variant.step)
                         : variant.library == info_of(UserKernel()).library ? "a kernel file"
                         : variant.library.empty()                          ? "beside the ladder"
                                                                            : "a library";
    variants_.setItemData(variants_.index(row, 0),
                          {{Qt::DisplayRole, qt_format("{}\n{}", variant_->itemText(row), kind)},
                           {Qt::UserRole, qt(variant.id)},
                           {Qt::ToolTipRole, tooltip(qt(variant.id))},
                           {aside_role, is_timed(m) ? qt(format_seconds(m->kernel->median)) : ""}});
    ++row;
  }
  ladder_->setCurrentIndex(variants_.index(variant_->currentIndex(), 0));
}

void CodePage::mark_changes() {
  const auto [gone, added] = right_.card()->isHidden()
                                 ? std::array<std::vector<int>, 2>()
                                 : changed_lines(left_.code()->toPlainText(), right_.code()->toPlainText());
  left_.code()->mark(gone, Ink::Cpu);
  right_.code()->mark(added, Ink::Gpu);
}

QString CodePage::copy() {
  const auto* pane = qobject_cast<const QPlainTextEdit*>(focusWidget());
  if (pane == nullptr || !pane->isVisible()) pane = pages_->currentWidget()->findChild<QPlainTextEdit*>();
  if (pane == nullptr) return {};
  const QString selected = pane->textCursor().selectedText().replace(QChar::ParagraphSeparator, '\n');
  QApplication::clipboard()->setText(selected.isEmpty() ? pane->toPlainText() : selected);
  return "the code";
}

bool CodePage::save() {
  const bool editing = editor_->isAncestorOf(window()->focusWidget());
  if (editing) editor_->ask_to_save();
  return editing;
}

void CodePage::follow_form() {
  const WorkloadInfo* workload = models().draft.workload();
  if (workload == nullptr) return;
  if (const auto early = std::exchange(early_kernel_, std::nullopt)) open(*early);
  if (task() == Task::LookInside && models().draft.valid()) refresh_when_seen();
  if (std::exchange(form_workload_, workload->id) == workload->id) return;
  workload_ = form_workload_;
  refresh_when_seen();
}

void CodePage::open(const KernelFile& file) {
  if (models().draft.workload() == nullptr) {
    early_kernel_ = file;
    return;
  }
  if (is_problem_file(file.kernel.source)) {
    open_problem(file);
    return;
  }
  const std::string workload = file.workload.empty() ? models().draft.workload()->id : file.workload;
  if (starter_names(models().client.sources(), workload).empty()) {
    emit models().notices.failed(qt_format(
        "{}.cu cannot be opened for {}, which takes no kernel of your own.", file.kernel.name, workload));
    return;
  }
  emit models().notices.failed({});
  models().selection.turn_to(PageId::Code);
  edit(file);
}

void CodePage::open_problem(const KernelFile& file) try {
  const ProblemFile problem = parse_problem(file.kernel);
  models().client.add_problem(problem);
  models().draft.turn_to(problem.name);
  emit models().notices.failed({});
  models().selection.show({});
  models().selection.turn_to(PageId::Overview);
} catch (const InputError& error) {
  emit models().notices.failed(qt_format("{}.cu: {}.", file.kernel.name, error.what()));
}

void CodePage::look_inside() {
  const WorkloadInfo* workload = models().draft.workload();
  if (workload == nullptr) return;
  traced_->clear();
  for (const VariantInfo& variant : workload->variants) {
    if (variant.simulated) traced_->addItem(qt(variant_title(variant.id, false)), qt(variant.id));
  }
  const UserKernel own = editor_->kernel_to_run();
  if (!own.source.empty()) traced_->addItem("Your kernel");
  traced_->setCurrentIndex(traces_own_ ? traced_->count() - 1 : std::max(0, traced_->findData(qt(wanted_))));
  const bool is_own = traced_->currentData().isNull() && !own.source.empty();
  inside_->look_at(is_own ? own.variant() : traced_->currentData().toString().toStdString(),
                   is_own ? &own : nullptr);
}

void CodePage::show_variant(const std::string& variant) {
  wanted_ = variant;
  modes_->setCurrentIndex(0);
  refresh();
}

void CodePage::edit(const KernelFile& file) {
  if (!file.workload.empty()) models().draft.turn_to(file.workload);
  modes_->setCurrentIndex(1);
  editor_->load(file);
}

void CodePage::edit_copy() {
  const std::string name = qt(chosen()).section('/', 1).toStdString();
  UserKernel kernel = chosen_kernel().value_or(UserKernel());
  if (kernel.source.empty()) {
    kernel = starter(models().client.sources(), workload_, name);
    kernel.name = "mine";
  }
  edit({kernel, workload_});
}

const Run* CodePage::run() const {
  return shown() != nullptr && shown()->run().request.workload == workload_ ? &shown()->run() : nullptr;
}

const Measurement* CodePage::measurement_of(const std::string& variant) const {
  return run() != nullptr ? find_by(run()->measurements, &Measurement::variant, variant) : nullptr;
}

std::optional<UserKernel> CodePage::chosen_kernel() const {
  const UserKernel* kernel =
      run() != nullptr ? find_by(run()->request.kernels, &UserKernel::variant, chosen()) : nullptr;
  if (kernel == nullptr) return std::nullopt;
  return with_source(*kernel, models().client.sources(), workload_);
}

SourcePane::Listing CodePage::listing_of(const VariantInfo& variant) const {
  SourcePane::Listing listing{qt(variant_title(variant.id, variant.serial)),
                              variant.lesson,
                              {},
                              variant.on_gpu(),
                              measurement_of(variant.id)};
  for (const std::string& path : files_behind(variant.source_file, models().client.sources()))
    listing.files.emplace_back(path, models().client.sources().at(path));
  const WorkloadInfo& workload = *find_by(models().client.workloads(), &WorkloadInfo::id, workload_);
  for (const VariantInfo& other : workload.variants) {
    if (next_step(workload, other) == &variant) listing.before = measurement_of(other.id);
  }
  return listing;
}

void CodePage::refresh() {
  const bool reads = task() == Task::Read;
  if (task() <= Task::Write) traces_own_ = !reads;
  if (task() >= Task::LookInside && models().draft.workload() != nullptr)
    workload_ = models().draft.workload()->id;
  traced_->setVisible(task() == Task::LookInside);
  sass_->setVisible(task() == Task::LookInside);
  pages_->setCurrentIndex(modes_->currentIndex());
  for (QWidget* control : std::array<QWidget*, 3>{variant_, with_next_, edit_copy_})
    control->setVisible(reads);
  workloads_->clear();
  for (const WorkloadInfo& info : models().client.workloads())
    workloads_->addItem(qt(info.title), qt(info.id));
  workloads_->setCurrentIndex(workloads_->findData(qt(workload_)));
  emit banner_changed();
  if (task() == Task::LookInside) look_inside();
  if (!reads) return;
  const WorkloadInfo* workload = find_by(models().client.workloads(), &WorkloadInfo::id, workload_);
  list_variants(workload);

  const std::string id = chosen();
  const VariantInfo* variant =
      workload != nullptr ? find_by(workload->variants, &VariantInfo::id, id) : nullptr;
  const std::optional<UserKernel> kernel = chosen_kernel();
  SourcePane::Listing listing{"This engine has no source for this workload."};
  if (variant != nullptr) listing = listing_of(*variant);
  if (kernel && workload != nullptr) {
    VariantInfo own = info_of(*kernel);
    own.source_file = kernel_folder(workload_);
    listing = listing_of(own);
    listing.files.insert(listing.files.begin(), {kernel->name + ".cu", kernel->source});
  }
  left_.show_listing(listing);
  const std::string name = id.substr(id.find('/') + 1);
  edit_copy_->setEnabled(
      kernel ? !kernel->source.empty()
             : variant != nullptr && variant->on_gpu() &&
                   std::ranges::count(starter_names(models().client.sources(), workload_), name) > 0);

  const VariantInfo* next = variant != nullptr ? next_step(*workload, *variant) : nullptr;
  with_next_->setEnabled(next != nullptr);
  const bool beside = next != nullptr && with_next_->isChecked();
  right_.card()->setVisible(beside);
  for (const SourcePane* pane : {&left_, &right_}) {
    set_type(pane->code(), beside ? Type::Caption : Type::Body);
    pane->code()->setLineWrapMode(beside ? QPlainTextEdit::WidgetWidth : QPlainTextEdit::NoWrap);
  }
  variant_->setVisible(beside);
  ladder_card_->setVisible(!beside);
  if (beside) {
    SourcePane::Listing after = listing_of(*next);
    after.title.prepend("Next: ");
    right_.show_listing(after);
  }
  mark_changes();
}

}  // namespace gpulab
