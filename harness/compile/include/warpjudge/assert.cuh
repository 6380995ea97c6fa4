#pragma once

#pragma pop_macro("assert")
