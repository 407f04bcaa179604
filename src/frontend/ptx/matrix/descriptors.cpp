// A matrix is made of pieces of 16 bytes, which run along K, or along M or N if it is transposed. Eight lines of pieces
// lie one after another, each as wide as the swizzle, and the descriptor's two offsets lead to the other groups.
#include "frontend/ptx/matrix/descriptors.h"

#include <algorithm>
#include <array>
#include <vector>

namespace turnstile::frontend::ir::ptx::matrix {
namespace {

constexpr uint32_t pieceBytes = 16;
constexpr uint32_t addressMask = 0x3'FFFF;

class Descriptor {
 public:
  explicit Descriptor(uint64_t bits)
      : start_(offsetIn(bits)),
        leading_(offsetIn(bits >> 16U)),
        stride_(offsetIn(bits >> 32U)),
        baseOffset_(bits >> 49U & 7U),
        piecesInLine_(std::array{1U, 8U, 4U, 2U}[bits >> 62U]) {}

  [[nodiscard]] bool isSwizzled() const { return piecesInLine_ != 1; }
  [[nodiscard]] uint32_t piecesInLine() const { return piecesInLine_; }

  [[nodiscard]] uint32_t addressOf(uint32_t line, uint32_t piece, bool isTransposed) const {
    const bool swapsOffsets = isTransposed && !isSwizzled();
    const uint32_t address = start_ + (line / 8 * (swapsOffsets ? leading_ : stride_)) +
                             (piece / piecesInLine_ * (swapsOffsets ? stride_ : leading_)) +
                             (((line % 8 * piecesInLine_) + (piece % piecesInLine_)) * pieceBytes);
    // The swizzle goes by the address itself, which is why a program may advance a descriptor along a line.
    return (address ^ (((address / 128) - baseOffset_) % piecesInLine_ * pieceBytes)) & addressMask;
  }

 private:
  static uint32_t offsetIn(uint64_t field) { return static_cast<uint32_t>(field) * pieceBytes & addressMask; }

  uint32_t start_;
  uint32_t leading_;
  uint32_t stride_;
  uint32_t baseOffset_;
  uint32_t piecesInLine_;
};

struct Piece {
  uint32_t address = 0;
  Cell first;
};

std::vector<Piece> piecesByAddress(CollectiveCall& call, const SharedMatrix& matrix, const Descriptor& descriptor) {
  const uint32_t inPiece = 8 * pieceBytes / widthOf(matrix.format);
  const uint32_t lines = matrix.isTransposed ? matrix.depth : matrix.rows;
  const uint32_t across = (matrix.isTransposed ? matrix.rows : matrix.depth) / inPiece;
  if (!matrix.isTransposed && descriptor.isSwizzled() && across > descriptor.piecesInLine())
    call.unsupported("a K-major matrix that is wider than its swizzle");
  std::vector<Piece> pieces;
  pieces.reserve(size_t{lines} * across);
  for (uint32_t line = 0; line < lines; ++line) {
    for (uint32_t piece = 0; piece < across; ++piece) {
      pieces.push_back({descriptor.addressOf(line, piece, matrix.isTransposed),
                        matrix.isTransposed ? Cell{piece * inPiece, line} : Cell{line, piece * inPiece}});
    }
  }
  std::ranges::sort(pieces, {}, &Piece::address);
  return pieces;
}

}  // namespace

Factor readSharedMatrix(CollectiveCall& call, const SharedMatrix& matrix, uint64_t descriptor) {
  const std::vector<Piece> pieces = piecesByAddress(call, matrix, Descriptor(descriptor));
  // No word spans two rows, so an uninitialised element spoils only its own.
  const model::Type word = matrix.isTransposed ? model::types::i16 : model::types::i32;
  const uint32_t inPiece = pieceBytes / word.bytes();
  std::vector<Value> words(pieces.size() * inPiece);
  // Each read is checked for races, so adjacent pieces are read as one.
  for (size_t first = 0, end = 1; first < pieces.size(); first = end++) {
    while (end < pieces.size() && pieces[end].address == pieces[end - 1].address + pieceBytes) ++end;
    call.readShared(pieces[first].address, word, std::span(words).subspan(first * inPiece, (end - first) * inPiece));
  }
  const Cell step = matrix.isTransposed ? Cell{1, 0} : Cell{0, countInRegister(matrix.format)};
  Factor factor(matrix.rows, matrix.depth);
  const Value* next = words.data();
  for (const Piece& piece : pieces) {
    Cell cell = piece.first;
    for (uint32_t i = 0; i < inPiece; ++i, cell = cell + step)
      factor.setRun(call, cell, matrix.format, *next++, word.width);
  }
  return factor;
}

}  // namespace turnstile::frontend::ir::ptx::matrix
