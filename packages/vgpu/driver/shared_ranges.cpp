#include "driver/shared_ranges.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

namespace vgpu {
namespace {

constexpr uint64_t kPage = 4096;

bool is_valid(kfd::SvmAttribute attribute) {
  const bool is_gpu = settings().device(attribute.value);
  switch (attribute.type) {
    case kfd::kPreferredPlace:
      return is_gpu || attribute.value == kfd::kHost || attribute.value == kfd::kNowhere;
    case kfd::kPrefetchPlace:
      return is_gpu || attribute.value == kfd::kHost;
    case kfd::kAccess:
    case kfd::kAccessInPlace:
    case kfd::kNoAccess:
      return is_gpu;
    default:
      return attribute.type <= kfd::kGranularity;
  }
}

}  // namespace

int SharedRanges::ioctl(kfd::Svm& request) {
  const uint64_t start = request.address, end = start + request.size;
  if (!start || end <= start || (start | end) % kPage || request.operation > kfd::kGetAttributes)
    return EINVAL;
  const auto attributes = reinterpret_cast<kfd::SvmAttribute*>(&request + 1);
  const bool sets = request.operation == kfd::kSetAttributes;
  if (sets && !std::all_of(attributes, attributes + request.count, is_valid)) return EINVAL;
  // This fails only where a page is not mapped.
  if (msync(reinterpret_cast<void*>(start), request.size, MS_ASYNC)) return EFAULT;

  std::lock_guard lock(mutex_);
  in_use = true;
  const auto last = split_at(end);
  for (uint64_t at = start; at < end; at = ranges_[at].end)
    if (const auto next = split_at(at); next == last || next->first != at)
      ranges_[at].end = next == last ? end : next->first;
  const auto first = ranges_.find(start);
  for (auto attribute = attributes; attribute != attributes + request.count; ++attribute)
    if (sets)
      std::for_each(first, last, [&](auto& range) { range.second.set(*attribute); });
    else
      get(*attribute, first, last);
  return 0;
}

void SharedRanges::Range::set(kfd::SvmAttribute attribute) {
  const auto [type, value] = attribute;
  if (type == kfd::kPreferredPlace) preferred = value;
  if (type == kfd::kPrefetchPlace) prefetched = value;
  if (type == kfd::kAccess || type == kfd::kAccessInPlace) access[value] = type;
  if (type == kfd::kNoAccess) access.erase(value);
  if (type == kfd::kSetFlags) flags |= value;
  if (type == kfd::kClearFlags) flags &= ~value;
  if (type == kfd::kGranularity) granularity = value;
}

// The answer is what holds for every page.
void SharedRanges::get(kfd::SvmAttribute& attribute, Ranges::iterator first,
                       Ranges::iterator last) {
  const auto [type, gpu] = attribute;
  const bool of_access = type >= kfd::kAccess && type <= kfd::kNoAccess;
  uint32_t& answer = of_access ? attribute.type : attribute.value;
  for (auto each = first; each != last; ++each) {
    const Range& range = each->second;
    const auto common = [&](uint32_t value, uint32_t otherwise) {
      answer = each == first || answer == value ? value : otherwise;
    };
    const uint32_t so_far = each == first ? UINT32_MAX : answer;
    if (type == kfd::kPreferredPlace) common(range.preferred, kfd::kNowhere);
    if (type == kfd::kPrefetchPlace) common(range.prefetched, kfd::kNowhere);
    if (of_access)
      common(range.access.count(gpu) ? range.access.at(gpu) : kfd::kNoAccess, kfd::kNoAccess);
    if (type == kfd::kSetFlags) answer = so_far & range.flags;
    if (type == kfd::kClearFlags) answer = so_far & ~range.flags;
    if (type == kfd::kGranularity) answer = std::min(so_far, range.granularity);
  }
}

SharedRanges::Ranges::iterator SharedRanges::split_at(uint64_t address) {
  const auto after = ranges_.lower_bound(address);
  if (after == ranges_.begin() || std::prev(after)->second.end <= address) return after;
  Range& before = std::prev(after)->second;
  const auto tail = ranges_.emplace(address, before).first;
  before.end = address;
  return tail;
}

void SharedRanges::forget(uint64_t address, uint64_t bytes) {
  std::lock_guard lock(mutex_);
  const auto last = split_at((address + bytes + kPage - 1) / kPage * kPage);
  ranges_.erase(split_at(address), last);
}

std::optional<Allocation> SharedRanges::reachable_at(uint64_t address) const {
  std::lock_guard lock(mutex_);
  const auto usable = [](auto range) { return !range->second.access.empty(); };
  auto first = ranges_.upper_bound(address);
  if (first == ranges_.begin() || (--first)->second.end <= address || !usable(first)) return {};
  // A hint for a part of an array makes several ranges of it.
  uint64_t end = first->first;
  for (auto next = first; next != ranges_.end() && next->first == end && usable(next); ++next)
    end = next->second.end;
  return Allocation{first->first, end - first->first, reinterpret_cast<uint8_t*>(first->first)};
}

}  // namespace vgpu
