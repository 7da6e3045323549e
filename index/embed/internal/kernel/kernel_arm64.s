// Each function here does what its twin in portable.go does.

#include "textflag.h"

// Instructions that Go's assembler lacks. Operands are register numbers,
// the destination first.
#define SXTL(d, n) WORD $(0x0f08a400 | (n)<<5 | (d))
#define SXTL2(d, n) WORD $(0x4f08a400 | (n)<<5 | (d))
#define SMLAL(d, n, m, lane) WORD $(0x0f402000 | (lane)<<20 | (m)<<16 | (n)<<5 | (d))
#define SMLAL2(d, n, m, lane) WORD $(0x4f402000 | (lane)<<20 | (m)<<16 | (n)<<5 | (d))
#define SCVTF(d, n) WORD $(0x4e21d800 | (n)<<5 | (d))
#define FMUL(d, n, m) WORD $(0x6e20dc00 | (m)<<16 | (n)<<5 | (d))
#define FADD(d, n, m) WORD $(0x4e20d400 | (m)<<16 | (n)<<5 | (d))
#define FMLA(d, n, m) WORD $(0x4f801000 | (m)<<16 | (n)<<5 | (d))
#define CLEAR(d) WORD $(0x6f00e400 | (d))

// A tile's sums are in V16 to V31, four registers a row, and R2 to R5 point
// into its four rows of input.
#define CLEAR_ROW(d) CLEAR(d); CLEAR(d+1); CLEAR(d+2); CLEAR(d+3)
#define START_TILE(bytes) \
	CLEAR_ROW(16); CLEAR_ROW(20); CLEAR_ROW(24); CLEAR_ROW(28); \
	ADD bytes, R2, R3; ADD bytes, R3, R4; ADD bytes, R4, R5

#define NEXT_INPUTS \
	FMOVS.P 4(R2), F0; FMOVS.P 4(R3), F1; FMOVS.P 4(R4), F2; FMOVS.P 4(R5), F3

#define STORE_TILE \
	LSL    $2, R1; \
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], (R0)(R1); \
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], (R0)(R1); \
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], (R0)(R1); \
	VST1   [V28.S4, V29.S4, V30.S4, V31.S4], (R0)

#define INT_ROW(d, w, input, lane) \
	SMLAL(d, w, input, lane); SMLAL2(d+1, w, input, lane); \
	SMLAL(d+2, w+1, input, lane); SMLAL2(d+3, w+1, input, lane)
#define INT_ROWS(w, lane) \
	INT_ROW(16, w, 0, lane); INT_ROW(20, w, 1, lane); INT_ROW(24, w, 2, lane); INT_ROW(28, w, 3, lane)

#define SCALE(d, col) SCVTF(d, d); FMUL(d, d, 0); FMUL(d, d, 4+col); FADD(d, d, 8+col)
#define SCALE_ROW(d) \
	VLD1R.P 4(R2), [V0.S4]; \
	SCALE(d, 0); SCALE(d+1, 1); SCALE(d+2, 2); SCALE(d+3, 3)

TEXT ·intTile(SB), NOSPLIT, $0-128
	MOVD in_base+32(FP), R2
	MOVD in_len+40(FP), R7
	LSR  $1, R7             // bytes in a row
	MOVD panel_base+56(FP), R6
	START_TILE(R7)

pair:
	VLD2.P 32(R6), [V4.B16, V5.B16]
	NEXT_INPUTS
	SXTL(6, 4); SXTL2(7, 4); SXTL(8, 5); SXTL2(9, 5)
	INT_ROWS(6, 0)
	INT_ROWS(8, 1)
	SUBS $4, R7
	BGT  pair

	MOVD   scales_base+80(FP), R2
	MOVD   factors_base+104(FP), R6
	VLD1.P 64(R6), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1   (R6), [V8.S4, V9.S4, V10.S4, V11.S4]
	SCALE_ROW(16); SCALE_ROW(20); SCALE_ROW(24); SCALE_ROW(28)
	MOVD out_base+0(FP), R0
	MOVD stride+24(FP), R1
	STORE_TILE
	RET

#define FLOAT_ROW(d, input) FMLA(d, 4, input); FMLA(d+1, 5, input); FMLA(d+2, 6, input); FMLA(d+3, 7, input)

TEXT ·floatTile(SB), NOSPLIT, $0-104
	MOVD a_base+32(FP), R2
	MOVD aStride+56(FP), R7
	LSL  $2, R7
	MOVD b_base+64(FP), R6
	MOVD bStride+88(FP), R8
	LSL  $2, R8
	MOVD depth+96(FP), R9
	START_TILE(R7)

step:
	VLD1.P (R6)(R8), [V4.S4, V5.S4, V6.S4, V7.S4]
	NEXT_INPUTS
	FLOAT_ROW(16, 0); FLOAT_ROW(20, 1); FLOAT_ROW(24, 2); FLOAT_ROW(28, 3)
	SUBS $1, R9
	BGT  step

	MOVD out_base+0(FP), R0
	MOVD stride+24(FP), R1
	STORE_TILE
	RET
