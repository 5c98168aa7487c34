//! A QEMU plugin that counts the guest's instructions between the two functions of `marks.rs`. It writes
//! each count and a tab to the standard output, where the guest ends the line by naming the work.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A translated run of instructions with one entry and one exit.
type Block = *const c_void;
type Instruction = *const c_void;
type OnExecution = extern "C" fn(cpu: c_uint, data: usize);

unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, callback: unsafe extern "C" fn(u64, Block));
    fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Block,
        run: OnExecution,
        flags: c_int,
        data: usize,
    );
    fn qemu_plugin_tb_n_insns(block: Block) -> usize;
    fn qemu_plugin_tb_get_insn(block: Block, index: usize) -> Instruction;
    fn qemu_plugin_insn_symbol(instruction: Instruction) -> *const c_char;
}

/// Guests have one thread.
static COUNT: AtomicUsize = AtomicUsize::new(0);

/// That of QEMU 7.2.
#[unsafe(export_name = "qemu_plugin_version")]
static VERSION: c_int = 1;

#[unsafe(no_mangle)]
extern "C" fn qemu_plugin_install(id: u64, _: *const c_void, _: c_int, _: *const c_void) -> c_int {
    // SAFETY: the id is the one that QEMU gave.
    unsafe { qemu_plugin_register_vcpu_tb_trans_cb(id, translated) };
    0
}

/// # Safety
/// QEMU is translating `block`.
unsafe extern "C" fn translated(_: u64, block: Block) {
    // SAFETY: a block has an instruction, whose symbol is null or a C string.
    unsafe {
        let symbol = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0));
        let run = match (!symbol.is_null()).then(|| CStr::from_ptr(symbol).to_bytes()) {
            Some(b"start_count") => start,
            Some(b"stop_count") => stop,
            _ => add,
        };
        qemu_plugin_register_vcpu_tb_exec_cb(block, run, 0, qemu_plugin_tb_n_insns(block));
    }
}

extern "C" fn start(_: c_uint, _: usize) {
    COUNT.store(0, Relaxed);
}

extern "C" fn add(_: c_uint, instructions: usize) {
    COUNT.store(COUNT.load(Relaxed) + instructions, Relaxed);
}

extern "C" fn stop(_: c_uint, _: usize) {
    // A function that lies across two pages is two blocks.
    if let count @ 1.. = COUNT.swap(0, Relaxed) {
        print!("{count}\t");
        std::io::stdout().flush().expect("the output is open");
    }
}
