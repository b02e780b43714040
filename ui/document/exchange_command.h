#pragma once

#include <QUndoCommand>
#include <functional>
#include <ranges>
#include <string>
#include <vector>

namespace weir::ui {

/// An edit that swaps a part of a document with what it holds, and so is its own inverse.
/// Commands in a row that share a `mergeKey`, such as the keystrokes in one field, are undone as one.
class ExchangeCommand final : public QUndoCommand {
public:
    ExchangeCommand(const QString& title, std::string mergeKey, std::function<void()> exchange,
                    std::function<void()> announce)
        : QUndoCommand(title), mergeKey_(std::move(mergeKey)), announce_(std::move(announce)) {
        exchanges_.push_back(std::move(exchange));
    }

    void redo() override {
        for (const auto& exchange : exchanges_) exchange();
        announce_();
    }
    void undo() override {
        for (const auto& exchange : exchanges_ | std::views::reverse) exchange();
        announce_();
    }
    [[nodiscard]] int id() const override { return mergeKey_.empty() ? -1 : 1; }
    bool mergeWith(const QUndoCommand* other) override {
        const auto& next = static_cast<const ExchangeCommand&>(*other);
        if (next.mergeKey_ != mergeKey_) return false;
        exchanges_.append_range(next.exchanges_);
        return true;
    }

private:
    std::string mergeKey_;
    std::vector<std::function<void()>> exchanges_;
    std::function<void()> announce_;
};

}  // namespace weir::ui
