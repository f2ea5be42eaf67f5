/* The graphics binding for a runtime with no headless sessions. Only Windows has such runtimes. */
#include "capture/runtime.h"

#ifdef _WIN32

#include <string.h>

const char *const lt_graphics_extension = XR_KHR_D3D11_ENABLE_EXTENSION_NAME;

/* The graphics card that the headset is plugged into. */
static IDXGIAdapter1 *find_adapter(LUID wanted)
{
    IDXGIFactory1 *factory;
    IDXGIAdapter1 *adapter = NULL;
    if (FAILED(CreateDXGIFactory1(&IID_IDXGIFactory1, (void **)&factory))) {
        return NULL;
    }
    for (UINT i = 0; SUCCEEDED(IDXGIFactory1_EnumAdapters1(factory, i, &adapter)); i++) {
        DXGI_ADAPTER_DESC1 found;
        if (SUCCEEDED(IDXGIAdapter1_GetDesc1(adapter, &found)) &&
            memcmp(&found.AdapterLuid, &wanted, sizeof wanted) == 0) {
            break;
        }
        IDXGIAdapter1_Release(adapter);
        adapter = NULL;
    }
    IDXGIFactory1_Release(factory);
    return adapter;
}

static ID3D11Device *create_device(const XrGraphicsRequirementsD3D11KHR *needs)
{
    IDXGIAdapter1 *adapter = find_adapter(needs->adapterLuid);
    ID3D11Device *device = NULL;
    if (adapter) {
        D3D_FEATURE_LEVEL levels[] = {D3D_FEATURE_LEVEL_11_0, needs->minFeatureLevel};
        UINT first = needs->minFeatureLevel >= levels[0];
        D3D11CreateDevice((IDXGIAdapter *)adapter, D3D_DRIVER_TYPE_UNKNOWN, NULL, 0, levels + first,
                          2 - first, D3D11_SDK_VERSION, &device, NULL, NULL);
        IDXGIAdapter1_Release(adapter);
    }
    return device;
}

bool lt_graphics_create_session(lt_runtime *xr)
{
    const char *name = "xrGetD3D11GraphicsRequirementsKHR";
    PFN_xrGetD3D11GraphicsRequirementsKHR get_needs =
        (PFN_xrGetD3D11GraphicsRequirementsKHR)lt_runtime_function(xr, name);
    XrGraphicsRequirementsD3D11KHR needs = {.type = XR_TYPE_GRAPHICS_REQUIREMENTS_D3D11_KHR};
    if (!get_needs || !lt_runtime_check(xr, get_needs(xr->instance, xr->system, &needs), name)) {
        return false;
    }
    xr->frames.device = create_device(&needs);
    if (!xr->frames.device) {
        return lt_runtime_fail(xr, "no_session", "D3D11 failed on the headset's graphics card");
    }
    XrGraphicsBindingD3D11KHR binding = {.type = XR_TYPE_GRAPHICS_BINDING_D3D11_KHR,
                                         .device = xr->frames.device};
    XrSessionCreateInfo info = {
        .type = XR_TYPE_SESSION_CREATE_INFO, .next = &binding, .systemId = xr->system};
    return LT_XR(xr, xrCreateSession, xr->instance, &info, &xr->session);
}

void lt_graphics_release(lt_runtime *xr)
{
    if (xr->frames.device) {
        ID3D11Device_Release((ID3D11Device *)xr->frames.device);
    }
}

#else

const char *const lt_graphics_extension = NULL;

bool lt_graphics_create_session(lt_runtime *xr)
{
    return lt_runtime_fail(xr, "no_session", "it lacks XR_MND_headless");
}

void lt_graphics_release(lt_runtime *xr) { (void)xr; }

#endif
