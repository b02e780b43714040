weir_library(simulator . USES weir_analysis weir_engine weir_exchange Threads::Threads)
