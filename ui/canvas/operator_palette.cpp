#include "ui/canvas/operator_palette.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScreen>
#include <QStyledItemDelegate>

#include "core/operators/catalog.h"
#include "ui/base/strings.h"
#include "ui/base/widgets.h"

namespace weir::ui {
namespace {

/// Null for a heading.
const OperatorSpec* specNamed(const QVariant& op) {
    const Operator* found = findOperator(op.toString().toStdString());
    return found == nullptr ? nullptr : &found->spec;
}

const OperatorSpec* specIn(const QListWidgetItem* item) {
    return item == nullptr ? nullptr : specNamed(item->data(Qt::UserRole));
}

/// Lower is better; kNoMatch hides the operator.
constexpr int kNoMatch = 4;
int matchRank(const OperatorSpec& spec, const QString& query) {
    const QString name = toQt(spec.op);
    if (name.startsWith(query, Qt::CaseInsensitive)) return name.size() == query.size() ? 0 : 1;
    if (name.contains(query, Qt::CaseInsensitive)) return 2;
    const QString words = toQt(absl::StrCat(" ", spec.summary, " ", categoryName(spec.category)));
    return words.contains(" " + query, Qt::CaseInsensitive) ? 3 : kNoMatch;
}

class OperatorDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {80, std::max(25, option.fontMetrics.height() + 8)};
    }
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const OperatorSpec* spec = specNamed(index.data(Qt::UserRole));
        const QRect rect = option.rect;
        painter->setRenderHint(QPainter::Antialiasing);
        if (spec == nullptr) {
            painter->setFont(scaled(option.font, 0.85));
            painter->setPen(colors().muted);
            painter->drawText(rect.adjusted(5, 0, 0, -3), Qt::AlignBottom, index.data().toString().toUpper());
            return;
        }
        if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_MouseOver)) {
            painter->setPen(Qt::NoPen);
            painter->setBrush(
                colors().soft(option.state.testFlag(QStyle::State_Selected) ? colors().accent : colors().muted));
            painter->drawRoundedRect(rect, 5, 5);
        }
        paintCategoryTile(*painter, spec->category, QRectF(rect.x() + 5, rect.center().y() - 8, 18, 18));
        painter->setFont(option.font);
        painter->setPen(colors().text);
        painter->drawText(rect.adjusted(31, 0, 0, 0), Qt::AlignVCenter, index.data().toString());
    }
};

}  // namespace

OperatorPalette::OperatorPalette(QWidget* parent, Filter offered) : QFrame(parent), offered_(std::move(offered)) {
    setProperty("role", "surface");
    search_->setObjectName("operator search");
    search_->setPlaceholderText(tr("Add a node"));
    search_->addAction(icon("search", Tone::Muted), QLineEdit::LeadingPosition);
    list_->setObjectName("operators");
    list_->setItemDelegate(new OperatorDelegate(list_));
    list_->viewport()->setAttribute(Qt::WA_Hover);
    makeColumn({search_, list_}, this, 2)->setContentsMargins(7, 7, 7, 4);
    setFocusProxy(search_);
    for (QObject* each : std::initializer_list<QObject*>{search_, list_, list_->viewport()})
        each->installEventFilter(this);
    connect(search_, &QLineEdit::textChanged, this, &OperatorPalette::fill);
    connect(list_, &QListWidget::itemDoubleClicked, this, &OperatorPalette::choose);
    fill();
}

void OperatorPalette::popUp(QPoint screenPoint) {
    setWindowFlags(Qt::Popup);
    setAttribute(Qt::WA_DeleteOnClose);
    setStyleSheet("weir--ui--OperatorPalette { border: 1px solid palette(dark); }");
    connect(list_, &QListWidget::itemClicked, this, &OperatorPalette::choose);
    resize(210, 300);
    const QRect room = parentWidget()->screen()->availableGeometry();
    move(std::min(screenPoint.x(), room.right() - width()), std::min(screenPoint.y(), room.bottom() - height()));
    show();
    search_->setFocus();
}

void OperatorPalette::fill() {
    const QString query = search_->text().trimmed();
    std::multimap<int, const OperatorSpec*> matches;
    for (const Operator& each : operators()) {
        const int rank = matchRank(each.spec, query);
        if (rank == kNoMatch || (offered_ && !offered_(each.spec))) continue;
        matches.emplace(query.isEmpty() ? static_cast<int>(each.spec.category) : rank, &each.spec);
    }
    list_->clear();
    for (int heading = -1; const auto& [order, spec] : matches) {
        if (query.isEmpty() && std::exchange(heading, order) != order) {
            (new QListWidgetItem(toQt(categoryName(spec->category)), list_))->setFlags(Qt::NoItemFlags);
        }
        auto* item = new QListWidgetItem(toQt(spec->op), list_);
        item->setData(Qt::UserRole, toQt(spec->op));
        item->setToolTip(plainTip(toQt(spec->summary)));
    }
    if (!query.isEmpty()) list_->setCurrentRow(0);
}

void OperatorPalette::choose(const QListWidgetItem* item) {
    const OperatorSpec* spec = specIn(item);
    if (spec == nullptr) return;
    pressed_ = nullptr;
    search_->clear();
    emit chosen(*spec);
}

bool OperatorPalette::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::KeyPress) return handleKey(static_cast<QKeyEvent&>(*event), watched);
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    return mouse != nullptr && watched == list_->viewport() && !isWindow() && handleMouse(*mouse);
}

bool OperatorPalette::handleKey(QKeyEvent& key, const QObject* watched) {
    if (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) {
        choose(list_->currentItem());
        return true;
    }
    const bool steers = watched == search_ && (key.key() == Qt::Key_Up || key.key() == Qt::Key_Down);
    if (steers) QCoreApplication::sendEvent(list_, &key);
    return steers;
}

// The list keeps the mouse throughout, so the canvas can show the very card that a drop would make.
bool OperatorPalette::handleMouse(const QMouseEvent& mouse) {
    if (mouse.type() == QEvent::MouseButtonPress && mouse.button() == Qt::LeftButton) {
        pressed_ = specIn(list_->itemAt(mouse.pos()));
    } else if (pressed_ != nullptr && mouse.type() == QEvent::MouseMove) {
        emit dragged(*pressed_, mouse.globalPosition().toPoint());
        return true;
    } else if (pressed_ != nullptr && mouse.type() == QEvent::MouseButtonRelease) {
        emit dropped(*std::exchange(pressed_, nullptr), mouse.globalPosition().toPoint());
    }
    return false;
}

}  // namespace weir::ui
