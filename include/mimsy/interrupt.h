// Lets long loops be cancelled without knowing who hosts them.
#pragma once

namespace mimsy {

// Throws if the host wants the work to stop.
inline void (*check_interrupt)() = [] {};

}  // namespace mimsy
