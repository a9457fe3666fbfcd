from scripts.portability.versions import floors


def test_the_oldest_release_of_a_dependency_keeps_its_platforms():
    pins = floors()
    assert "numpy==1.24.0.*" in pins
    assert "cv2-enumerate-cameras==1.2.0.*; sys_platform == 'win32' or sys_platform == 'darwin'" in pins
