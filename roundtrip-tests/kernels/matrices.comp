// Row-major and padded matrices, read and written whole, by column, by entry and inside structs and arrays.
#version 450
layout(local_size_x = 8) in;

struct Pair { mat2 small; mat3x2 wide[2]; };
layout(binding = 0, std140) uniform Padded { mat2 twos[3]; mat4x2 narrow; Pair pair; layout(row_major) Pair turned; };
struct Record { mat2x3 whole; mat4x2 byColumn; mat3 byEntry; Pair copied; vec4 sums; };
layout(binding = 1, row_major) buffer Rows { Record rows[]; };
layout(binding = 2, std140) buffer Columns { Record columns[]; };
layout(push_constant, row_major) uniform Pushed { mat3x4 pushed; };

void scaleColumn(inout vec2 column, float factor) { column *= factor; }

void main() {
    uint i = gl_GlobalInvocationID.x, column = i % 3u, row = i / 3u % 3u;
    Record before = rows[i];
    rows[i].whole = columns[i].whole * twos[column] - matrixCompMult(before.whole, before.whole);
    rows[i].byColumn[i % 4u] = narrow[column] + turned.wide[i & 1u][row];
    scaleColumn(rows[i].byColumn[1], pushed[column][i % 4u]);
    rows[i].byEntry[column][row] += columns[i].byEntry[row][column];
    rows[i].byEntry[2].zx = inverse(pair.small)[i & 1u];
    rows[i].copied = (i & 2u) == 0u ? pair : turned;
    rows[i].sums = pushed * rows[i].byEntry[row] + before.copied.wide[1][2] * narrow;

    before.copied.wide[i & 1u] = -transpose(before.whole);
    before.sums.x = determinant(before.byEntry) + float(rows.length());
    columns[i] = before;
    columns[i].byColumn[column].y = rows[i].copied.small[i & 1u][1];
}
