#pragma once

#include <memory>
#include <utility>

namespace weir {

/// A value whose copies share storage until one is edited. Copies that share must stay on one thread at a time.
template <class T>
class CopyOnWrite {
public:
    CopyOnWrite() : shared_(std::make_shared<T>()) {}
    explicit CopyOnWrite(T value) : shared_(std::make_shared<T>(std::move(value))) {}

    const T& operator*() const { return *shared_; }
    const T* operator->() const { return shared_.get(); }
    T& edit() {
        if (shared_.use_count() > 1) [[unlikely]]
            shared_ = std::make_shared<T>(*shared_);
        return *shared_;
    }

private:
    std::shared_ptr<T> shared_;
};

}  // namespace weir
