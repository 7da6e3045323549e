// Each function here does what its twin in portable.go does.

#include "textflag.h"

// A tile's sums are in Y0 to Y7, two registers a row.
#define CLEAR_TILE \
	VPXOR Y0, Y0, Y0; VPXOR Y1, Y1, Y1; VPXOR Y2, Y2, Y2; VPXOR Y3, Y3, Y3; \
	VPXOR Y4, Y4, Y4; VPXOR Y5, Y5, Y5; VPXOR Y6, Y6, Y6; VPXOR Y7, Y7, Y7

#define STORE_ROW(left, right) \
	VMOVUPS left, (DI); \
	VMOVUPS right, 32(DI); \
	LEAQ    (DI)(DX*4), DI

#define INT_ROW(pair, left, right) \
	VPBROADCASTD pair, Y10; \
	VPMADDWD     Y8, Y10, Y11; \
	VPMADDWD     Y9, Y10, Y12; \
	VPADDD       Y11, left, left; \
	VPADDD       Y12, right, right

#define SCALE_ROW(scale, left, right) \
	VBROADCASTSS scale, Y12; \
	VCVTDQ2PS    left, left; \
	VCVTDQ2PS    right, right; \
	VMULPS       Y12, left, left; \
	VMULPS       Y12, right, right; \
	VFMADD213PS  Y10, Y8, left; \
	VFMADD213PS  Y11, Y9, right; \
	STORE_ROW(left, right)

TEXT ·intTileAVX2(SB), NOSPLIT, $0-128
	MOVQ in_base+32(FP), SI
	MOVQ in_len+40(FP), AX
	SHRQ $1, AX             // bytes in a row
	LEAQ (AX)(AX*2), R8
	LEAQ (SI)(AX*1), CX
	MOVQ panel_base+56(FP), BX
	CLEAR_TILE
	PCALIGN $32

pair:
	VPMOVSXBW (BX), Y8
	VPMOVSXBW 16(BX), Y9
	INT_ROW((SI), Y0, Y1)
	INT_ROW((SI)(AX*1), Y2, Y3)
	INT_ROW((SI)(AX*2), Y4, Y5)
	INT_ROW((SI)(R8*1), Y6, Y7)
	ADDQ $32, BX
	ADDQ $4, SI
	CMPQ SI, CX
	JB   pair

	MOVQ    out_base+0(FP), DI
	MOVQ    stride+24(FP), DX
	MOVQ    scales_base+80(FP), SI
	MOVQ    factors_base+104(FP), BX
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	VMOVUPS 64(BX), Y10
	VMOVUPS 96(BX), Y11
	SCALE_ROW((SI), Y0, Y1)
	SCALE_ROW(4(SI), Y2, Y3)
	SCALE_ROW(8(SI), Y4, Y5)
	SCALE_ROW(12(SI), Y6, Y7)
	VZEROUPPER
	RET

#define FLOAT_ROW(value, left, right) \
	VBROADCASTSS value, Y10; \
	VFMADD231PS  Y8, Y10, left; \
	VFMADD231PS  Y9, Y10, right

TEXT ·floatTileAVX2(SB), NOSPLIT, $0-104
	MOVQ a_base+32(FP), SI
	MOVQ aStride+56(FP), AX
	SHLQ $2, AX
	LEAQ (AX)(AX*2), R8
	MOVQ b_base+64(FP), BX
	MOVQ bStride+88(FP), DX
	MOVQ depth+96(FP), CX
	CLEAR_TILE

step:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	FLOAT_ROW((SI), Y0, Y1)
	FLOAT_ROW((SI)(AX*1), Y2, Y3)
	FLOAT_ROW((SI)(AX*2), Y4, Y5)
	FLOAT_ROW((SI)(R8*1), Y6, Y7)
	LEAQ (BX)(DX*4), BX
	ADDQ $4, SI
	DECQ CX
	JNZ  step

	MOVQ out_base+0(FP), DI
	MOVQ stride+24(FP), DX
	STORE_ROW(Y0, Y1)
	STORE_ROW(Y2, Y3)
	STORE_ROW(Y4, Y5)
	STORE_ROW(Y6, Y7)
	VZEROUPPER
	RET

// REDUCE leaves op of all eight lanes of reg in each of them.
#define REDUCE(op, reg) \
	VPERM2F128 $1, reg, reg, Y0; op Y0, reg, reg; \
	VPERMILPS  $0x4e, reg, Y0;   op Y0, reg, reg; \
	VPERMILPS  $0xb1, reg, Y0;   op Y0, reg, reg

// NEXT ends a loop over CX floats, whose index is AX.
#define NEXT(label) ADDQ $8, AX; CMPQ AX, CX; JB label

DATA constants<>+0(SB)/4, $-60.0
DATA constants<>+4(SB)/4, $60.0
DATA constants<>+8(SB)/4, $0.00958285
DATA constants<>+12(SB)/4, $0.05590642
DATA constants<>+16(SB)/4, $0.24024099
DATA constants<>+20(SB)/4, $0.69312418
DATA constants<>+24(SB)/4, $1.0
DATA constants<>+28(SB)/4, $-0.10294324
DATA constants<>+32(SB)/4, $-2.3022082
DATA constants<>+36(SB)/4, $1e-20
DATA constants<>+40(SB)/4, $0x7fffffff
GLOBL constants<>(SB), RODATA|NOPTR, $44

TEXT ·quantizeAVX2(SB), NOSPLIT, $0-60
	MOVQ         dst_base+0(FP), DI
	MOVQ         src_base+24(FP), SI
	MOVQ         src_len+32(FP), CX
	VBROADCASTSS constants<>+36(SB), Y1
	VBROADCASTSS constants<>+40(SB), Y2
	XORQ         AX, AX

largest:
	VANDPS (SI)(AX*4), Y2, Y0
	VMAXPS Y0, Y1, Y1
	NEXT(largest)
	REDUCE(VMAXPS, Y1)
	VMOVSS       limit+48(FP), X2
	VBROADCASTSS X2, Y2
	VDIVPS       Y1, Y2, Y3
	VDIVSS       X2, X1, X1
	VMOVSS       X1, ret+56(FP)
	XORQ         AX, AX

round:
	VMULPS       (SI)(AX*4), Y3, Y0
	VCVTPS2DQ    Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKSSDW    X1, X0, X0
	VMOVDQU      X0, (DI)(AX*2)
	NEXT(round)
	VZEROUPPER
	RET

#define EXP2_CONSTANTS \
	VBROADCASTSS constants<>+0(SB), Y8; \
	VBROADCASTSS constants<>+4(SB), Y9; \
	VBROADCASTSS constants<>+8(SB), Y10; \
	VBROADCASTSS constants<>+12(SB), Y11; \
	VBROADCASTSS constants<>+16(SB), Y12; \
	VBROADCASTSS constants<>+20(SB), Y13; \
	VBROADCASTSS constants<>+24(SB), Y14

// EXP2 sets Y1 to 2 to the power Y0, and spoils Y0 and Y2.
#define EXP2 \
	VMAXPS      Y8, Y0, Y0; \
	VMINPS      Y9, Y0, Y0; \
	VCVTPS2DQ   Y0, Y2; \
	VCVTDQ2PS   Y2, Y1; \
	VSUBPS      Y1, Y0, Y0; \
	VMOVAPS     Y10, Y1; \
	VFMADD213PS Y11, Y0, Y1; \
	VFMADD213PS Y12, Y0, Y1; \
	VFMADD213PS Y13, Y0, Y1; \
	VFMADD213PS Y14, Y0, Y1; \
	VPSLLD      $23, Y2, Y2; \
	VPADDD      Y2, Y1, Y1

TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	EXP2_CONSTANTS
	VBROADCASTSS constants<>+28(SB), Y4
	VBROADCASTSS constants<>+32(SB), Y5
	XORQ AX, AX

each:
	VMOVUPS     (SI)(AX*4), Y3
	VMULPS      Y3, Y3, Y0
	VFMADD213PS Y5, Y4, Y0
	VMULPS      Y3, Y0, Y0
	EXP2
	VADDPS      Y14, Y1, Y1
	VDIVPS      Y1, Y3, Y3
	VMOVUPS     Y3, (SI)(AX*4)
	NEXT(each)
	VZEROUPPER
	RET

TEXT ·softmaxAVX2(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	EXP2_CONSTANTS
	VMOVUPS (SI), Y3
	XORQ AX, AX

largest:
	VMAXPS (SI)(AX*4), Y3, Y3
	NEXT(largest)
	REDUCE(VMAXPS, Y3)
	VXORPS Y4, Y4, Y4
	XORQ   AX, AX

raise:
	VMOVUPS (SI)(AX*4), Y0
	VSUBPS  Y3, Y0, Y0
	EXP2
	VADDPS  Y1, Y4, Y4
	VMOVUPS Y1, (SI)(AX*4)
	NEXT(raise)
	REDUCE(VADDPS, Y4)
	VDIVPS Y4, Y14, Y4
	XORQ   AX, AX

share:
	VMULPS  (SI)(AX*4), Y4, Y0
	VMOVUPS Y0, (SI)(AX*4)
	NEXT(share)
	VZEROUPPER
	RET
