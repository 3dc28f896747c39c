#include "ui/shell/manual_window.hpp"

#include <QDesktopServices>
#include <QFile>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>
#include "ui/widgets/controls.hpp"

namespace gpulab {
namespace {

constexpr int text_width = 760;

class Browser : public QTextBrowser {
 public:
  Browser() {
    setFrameShape(NoFrame);
    setOpenLinks(false);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
      const QUrl target = source().resolved(link);
      if (target.path().endsWith(".md") && QFile::exists(":" + target.path())) setSource(target);
      if (target.scheme() == "https") QDesktopServices::openUrl(target);
    });
    connect(this, &QTextBrowser::sourceChanged, this, &Browser::space_out);
  }

  QVariant loadResource(int type, const QUrl& name) override {
    QVariant file = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) return file;
    QImage picture =
        QImage::fromData(file.toByteArray())
            .scaledToWidth(qRound(scaled(text_width) * devicePixelRatioF()), Qt::SmoothTransformation);
    picture.setDevicePixelRatio(devicePixelRatioF());
    return picture;
  }

 private:
  void space_out() {
    document()->setDocumentMargin(3 * space);
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
      auto* table = qobject_cast<QTextTable*>(frame);
      if (table == nullptr) continue;
      QTextTableFormat format = table->format();
      format.setCellPadding(space / 2.0);
      format.setBorderCollapse(true);
      format.setBorderBrush(palette().color(line_role));
      table->setFormat(format);
    }
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      QTextBlockFormat format = block.blockFormat();
      if (format.headingLevel() == 0) continue;
      format.setTopMargin(3 * space);
      QTextCursor(block).setBlockFormat(format);
      // A link names a heading as a web page would.
      if (block.text().toLower().remove(',').replace(' ', '-') == source().fragment())
        setTextCursor(QTextCursor(block));
    }
  }
};

}  // namespace

ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent) {
  setWindowTitle("gpulab manual");
  setAttribute(Qt::WA_DeleteOnClose);
  auto* browser = named(new Browser, "manual", {}, "Manual");
  QTabBar* chapters = tab_bar("manual_chapters", "Chapters");
  for (const auto& [title, file] : {std::pair{"The window", "window"},
                                    {"Differences", "differences"},
                                    {"Kernels", "kernels"},
                                    {"Simulator", "simulator"},
                                    {"Teaching", "teaching"},
                                    {"Grading", "grading"},
                                    {"Workloads", "workloads"},
                                    {"Measuring", "measuring"},
                                    {"Command line", "command-line"}})
    chapters->setTabData(chapters->addTab(title), QUrl(qt_format("qrc:/docs/{}.md", file)));
  const auto show_chapter = [=](int tab) { browser->setSource(chapters->tabData(tab).toUrl()); };
  connect(chapters, &QTabBar::currentChanged, browser, show_chapter);
  connect(chapters, &QTabBar::tabBarClicked, browser, show_chapter);
  show_chapter(0);
  setLayout(vbox({hbox({chapters}, QMargins(3 * space, space / 2, 0, 0)), browser}, no_margins, 0));
  resize(scaled(text_width) + 9 * space, parent->height() - 4 * space);
}

}  // namespace gpulab
