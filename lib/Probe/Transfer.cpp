#include "Probe/Transfer.h"

namespace launchfix::probe {
namespace {

Transfer describe(const LinearCopy &Copy) {
  return {Copy.From, Copy.To, Copy.Bytes};
}

Transfer describe(const ArrayCopy &Copy) {
  return {nullptr, Copy.To, Copy.Bytes};
}

template <class Side> const char *startOf(const Side &Of, size_t Row) {
  if (Of.Type == Array)
    return nullptr;
  return (Of.Type == Host ? Of.Host : Of.Device) + Row * Of.Pitch + Of.X;
}

Transfer describe(const DescribedCopy<Copy2D> &Given) {
  const auto &[From, To, Width, Height] = *Given.Copy;
  return {startOf(From, From.Y), startOf(To, To.Y), Width, Height, 1, To.Pitch};
}

Transfer describe(const DescribedCopy<Copy3D> &Given) {
  const auto &[From, To, Width, Height, Depth] = *Given.Copy;
  auto Start = [](const Copy3D::Side &Of) {
    return startOf(Of, Of.Z * Of.Height + Of.Y);
  };
  return {Start(From), Start(To),           Width, Height, Depth,
          To.Pitch,    To.Pitch * To.Height};
}

template <class Parameters> Transfer blocking(const void *Given) {
  return describe(*static_cast<const Parameters *>(Given));
}

template <class Parameters> Transfer queued(const void *Given) {
  Transfer Copy = blocking<Parameters>(Given);
  Copy.On = static_cast<const Parameters *>(Given)->On;
  return Copy;
}

struct CopyingCall {
  Call Plain, PerThread;
  Transfer (*Read)(const void *Parameters);
};

using Planar = DescribedCopy<Copy2D>;
using Solid = DescribedCopy<Copy3D>;

constexpr CopyingCall Calls[] = {
    {Call::cuMemcpy, Call::cuMemcpy_ptds, blocking<LinearCopy>},
    {Call::cuMemcpyHtoD_v2, Call::cuMemcpyHtoD_v2_ptds, blocking<LinearCopy>},
    {Call::cuMemcpyDtoH_v2, Call::cuMemcpyDtoH_v2_ptds, blocking<LinearCopy>},
    {Call::cuMemcpyAtoH_v2, Call::cuMemcpyAtoH_v2_ptds, blocking<ArrayCopy>},
    {Call::cuMemcpy2D_v2, Call::cuMemcpy2D_v2_ptds, blocking<Planar>},
    {Call::cuMemcpy2DUnaligned_v2, Call::cuMemcpy2DUnaligned_v2_ptds,
     blocking<Planar>},
    {Call::cuMemcpy3D_v2, Call::cuMemcpy3D_v2_ptds, blocking<Solid>},
    {Call::cuMemcpyAsync, Call::cuMemcpyAsync_ptsz, queued<LinearCopy>},
    {Call::cuMemcpyHtoDAsync_v2, Call::cuMemcpyHtoDAsync_v2_ptsz,
     queued<LinearCopy>},
    {Call::cuMemcpyDtoHAsync_v2, Call::cuMemcpyDtoHAsync_v2_ptsz,
     queued<LinearCopy>},
    {Call::cuMemcpyAtoHAsync_v2, Call::cuMemcpyAtoHAsync_v2_ptsz,
     queued<ArrayCopy>},
    {Call::cuMemcpy2DAsync_v2, Call::cuMemcpy2DAsync_v2_ptsz, queued<Planar>},
    {Call::cuMemcpy3DAsync_v2, Call::cuMemcpy3DAsync_v2_ptsz, queued<Solid>},
};

} // namespace

std::vector<Call> copyingCalls() {
  std::vector<Call> Ids;
  for (const CopyingCall &Each : Calls)
    Ids.insert(Ids.end(), {Each.Plain, Each.PerThread});
  return Ids;
}

std::optional<Transfer> transferOf(Call Id, const void *Parameters) {
  for (const CopyingCall &Each : Calls) {
    if (Id != Each.Plain && Id != Each.PerThread)
      continue;
    Transfer Copy = Each.Read(Parameters);
    if (Id == Each.PerThread && Copy.On && !*Copy.On)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      Copy.On = reinterpret_cast<Stream *>(PerThreadStream);
    return Copy;
  }
  return std::nullopt;
}

} // namespace launchfix::probe
