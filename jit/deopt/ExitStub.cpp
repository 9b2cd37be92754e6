//===- ExitStub.cpp - What every exit of compiled code calls --------------===//
//
// Saves all registers as a MachineState, calls kilnDeoptimize, and restores them. The
// copies on the stack also keep the exit's operands visible to the collector.
//
//===----------------------------------------------------------------------===//

asm(R"(
  .macro kiln_general_registers action
    .set kiln_slot, 0
    .irp name, rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8, r9, r10, r11, r12, r13, r14, r15
      .if kiln_slot != 48 && kiln_slot != 56
        \action \name
      .endif
      .set kiln_slot, kiln_slot + 8
    .endr
  .endm
  .macro kiln_save name
    mov %\name, kiln_slot(%rsp)
  .endm
  .macro kiln_restore name
    mov kiln_slot(%rsp), %\name
  .endm

  .section .text.kilnExitStub, "ax", @progbits
  .globl kilnExitStub
  .type kilnExitStub, @function
kilnExitStub:
  push %rbp
  mov %rsp, %rbp
  sub $272, %rsp
  kiln_general_registers kiln_save
  mov (%rbp), %rax
  mov %rax, 48(%rsp)
  lea 16(%rbp), %rax
  mov %rax, 56(%rsp)
  mov 8(%rbp), %rax
  mov %rax, 128(%rsp)
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movq %xmm\number, 136 + 8 * \number(%rsp)
  .endr
  mov %rsp, %rdi
  call kilnDeoptimize
  kiln_general_registers kiln_restore
  leave
  ret
  .size kilnExitStub, . - kilnExitStub
  .previous
)");
