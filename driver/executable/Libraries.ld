/* OpenSSL probes the processor at start-up, and libuv joins its threads at exit. Either would be in
   every executable, and run there. The hashes do the probing when they are first used. */
SECTIONS { /DISCARD/ : { *libcrypto.a:*(.init) *libuv_a.a:*(.fini_array) } } INSERT AFTER .text;
