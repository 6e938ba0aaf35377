// Lets long loops be cancelled without knowing who hosts them.
#pragma once

namespace mimsy {

using InterruptCheck = void (*)();

// Throws if the work should stop. The server sets it for its own thread, and each helper for
// itself.
inline constinit thread_local InterruptCheck check_interrupt = [] {};

}  // namespace mimsy
